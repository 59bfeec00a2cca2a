"""The types that a genre is declared with: boards, clues, rules and genres."""
