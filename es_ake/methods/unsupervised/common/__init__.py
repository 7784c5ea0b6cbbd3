"""What the published methods are built from, and the three steps that follow each of them."""
