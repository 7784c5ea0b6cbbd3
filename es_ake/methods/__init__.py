"""Keyword extraction methods."""
