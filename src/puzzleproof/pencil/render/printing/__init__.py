"""Render booklets as PDF and images as PNG. Typst does the layout, from the SVG boards."""
