"""Text in, integer columns out."""
