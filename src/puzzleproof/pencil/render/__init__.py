"""Render boards, diagnoses and explanations as text, SVG, HTML and PDF."""
