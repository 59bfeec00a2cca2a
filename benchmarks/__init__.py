"""Timings against peers and baselines. `make bench` runs them."""
