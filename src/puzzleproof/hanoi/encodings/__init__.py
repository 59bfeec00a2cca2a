"""Encoders from a Hanoi game to CNF and SMT-LIB. They call no solver."""
