"""The phrases that may become keywords: those that grammar allows, and those of a list."""
