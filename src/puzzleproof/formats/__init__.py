"""The file formats that hold an instance of any problem: TOML, JSON records, certificates."""
