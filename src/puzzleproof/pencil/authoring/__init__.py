"""Clue editing, incremental solvers and symmetries that the authoring commands share."""
