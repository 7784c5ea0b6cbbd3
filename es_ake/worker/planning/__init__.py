"""Deciding what to do to each index, and with which settings and profile."""
