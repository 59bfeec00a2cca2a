"""Readers and writers of Hanoi plans as text."""
