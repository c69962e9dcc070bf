"""Checking a student's work: verdicts, named mistakes and hints."""
