"""The default method with what a collection's tags taught."""
