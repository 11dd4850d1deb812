"""How good a network is: on held-out samples, and against a known network."""
