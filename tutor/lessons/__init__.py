"""Lessons, proofs that run on the reader's own numbers, exercises and the glossary."""
