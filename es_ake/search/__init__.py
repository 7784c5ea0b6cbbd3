"""Searching and faceting an enriched index."""
