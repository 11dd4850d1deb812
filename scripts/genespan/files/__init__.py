"""File formats: what users bring and what the workflow stores."""
