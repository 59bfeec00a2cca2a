"""The trusted checker of path certificates. It imports no solver and no third-party library."""
