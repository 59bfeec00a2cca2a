"""Solving, certifying and exporting pencil puzzles."""
