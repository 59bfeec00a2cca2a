"""Renderers of Hanoi states and plans as text and SVG."""
