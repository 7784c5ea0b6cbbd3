"""The search page of `es-ake serve`."""
