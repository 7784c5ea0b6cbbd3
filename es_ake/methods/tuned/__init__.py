"""The default method, corrected by a profile's tag model."""
