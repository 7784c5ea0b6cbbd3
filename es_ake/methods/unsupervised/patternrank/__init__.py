"""PatternRank and its sentence encoder."""
