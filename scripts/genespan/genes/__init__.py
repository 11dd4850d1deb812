"""From components back to real genes."""
