"""The genespan library. A matrix is samples by genes, everywhere."""
