"""What was learned from one collection: its boilerplate, its word frequencies and its tag model."""

from es_ake.profile.profile import Profile

__all__ = ["Profile"]
