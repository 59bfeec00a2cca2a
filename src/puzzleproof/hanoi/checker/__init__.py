"""The trusted checker of Hanoi certificates. It imports no encoder and no solver."""
