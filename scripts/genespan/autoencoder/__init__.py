"""A non-linear code, judged against PCA."""
