"""Method `posterior`: a probability for every edge, from a Bayesian regression of each target."""
