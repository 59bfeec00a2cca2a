"""The problem whose instances are the built-in theorems."""
