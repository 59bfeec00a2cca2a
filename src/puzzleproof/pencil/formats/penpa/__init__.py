"""Penpa+ links, which store a drawing and no rules."""
