"""Learning a profile from a collection."""
