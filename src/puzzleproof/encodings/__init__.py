"""Encodings that a researcher's own encoder can build on."""
