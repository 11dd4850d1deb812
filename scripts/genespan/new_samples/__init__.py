"""A second matrix, placed in the fitted models and never fitted on."""
