"""Compiled loops, hash tables, small networks and stored arrays. They know nothing of text."""
