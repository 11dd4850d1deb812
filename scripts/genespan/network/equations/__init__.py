"""Every kind of experiment as rows of dX/dt = J·X + B, built once for all methods."""
