"""An enriched copy of an index."""
