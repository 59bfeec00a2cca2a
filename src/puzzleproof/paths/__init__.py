"""Grid paths: prove the number of right-and-down paths that avoid the blocked cells."""
