"""A module for each thing that a user can ask of the worker."""
