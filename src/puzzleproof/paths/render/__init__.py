"""Renderers of a grid and its table of counts as text and SVG."""
