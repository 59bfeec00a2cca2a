"""Encoders from a grid to CNF and SMT-LIB. They call no solver."""
