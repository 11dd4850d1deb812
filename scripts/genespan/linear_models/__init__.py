"""Linear models under the design of an experiment: for genes, axes and gene sets."""
