"""Implied constraints that speed up the search, and the encoders that apply them.

A lemma that depends on rules lists them in `REQUIRED_RULES`, and is applied only if they are all
in force. No lemma removes a solution, and the checker trusts none.
"""
