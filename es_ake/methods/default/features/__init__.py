"""What the default ranker knows of a candidate. `schema` names the features, and the other modules compute them."""
