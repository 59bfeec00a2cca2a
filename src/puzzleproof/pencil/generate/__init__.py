"""Generate puzzles: choose a layout, find a solution that its clues make unique, then minimize."""
