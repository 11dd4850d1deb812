"""Static figures, one module a stage."""
