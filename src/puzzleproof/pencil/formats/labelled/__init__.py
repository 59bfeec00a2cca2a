"""The formats of puzzlekit and janko.at, which have one token per cell and label their rooms."""
