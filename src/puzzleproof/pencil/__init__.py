"""The pencil-puzzle problem, which covers every genre."""
