"""The built-in genres. Each is one module, with one entry in `index.py`."""
