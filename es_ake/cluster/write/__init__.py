"""Changing documents without harming them."""
