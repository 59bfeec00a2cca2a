"""Measured comparisons of encodings and solvers."""
