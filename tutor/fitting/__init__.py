"""Fitting a model to a table: from data to a `Problem`, and from its solution to a curve."""
