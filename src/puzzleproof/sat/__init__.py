"""Encodings of constraints as CNF and SMT-LIB, and cut generators. Nothing here solves."""
