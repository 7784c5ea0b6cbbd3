"""Training the rankers that ship: `train` runs the steps, which `recipes`, `dump` and `fit` define."""
