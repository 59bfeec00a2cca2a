"""The rules that several genres share, grouped by subject."""
