"""The certificate checker for pencil puzzles."""
