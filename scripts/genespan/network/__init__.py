"""The sparse J of dX/dt = J·X + B."""
