"""The types that all problems share: instances, results, errors and deadlines."""
