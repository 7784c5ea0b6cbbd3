"""Learning a user's profiles and contexts. The shipped models are trained by scripts/models."""
