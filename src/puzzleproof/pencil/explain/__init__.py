"""Solve a puzzle of any genre by human techniques, explain each step, and grade the difficulty."""
