"""Decoding, tables, JSON records, SVG and HTML primitives, and atomic writes."""
