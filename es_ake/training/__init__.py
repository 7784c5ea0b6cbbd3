"""Learning from documents: the shipped rankers, and a user's profiles and contexts."""
