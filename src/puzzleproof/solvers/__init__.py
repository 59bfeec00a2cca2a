"""The PySAT, Z3 and external solver drivers, LRAT capture, and the induction kernel."""
