"""Assigning topics: the labels of one closed list, as many as fit a document."""
