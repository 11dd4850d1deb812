"""The files that genespan writes, and reads back."""
