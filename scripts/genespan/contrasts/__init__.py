"""Which genes differ between two conditions: one linear model a gene."""
