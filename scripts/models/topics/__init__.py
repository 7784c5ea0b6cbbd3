"""Training the topic assigner."""
