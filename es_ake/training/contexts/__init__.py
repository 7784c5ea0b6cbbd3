"""Learning a context classifier from labelled texts."""
