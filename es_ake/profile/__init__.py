"""What was learned from one collection: its boilerplate, its word frequencies and its tagging habits."""

from es_ake.profile.profile import Profile
from es_ake.profile.sampling import learn_profile

__all__ = ["Profile", "learn_profile"]
