"""Learning how a collection's people assign topics, and drafting a list for a collection that has none."""
