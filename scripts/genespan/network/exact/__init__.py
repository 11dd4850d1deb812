"""Methods `svd` and `l1`: the member of Ĵ + Y·Vᵀ with the least L2 or L1 norm, row by row."""
