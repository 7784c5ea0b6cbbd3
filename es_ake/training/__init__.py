"""Learning from labelled documents."""
