"""The published methods, which need no training."""
