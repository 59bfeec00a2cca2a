"""Variables, the four constraint types, and their evaluation on an answer."""
