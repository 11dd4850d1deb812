"""Principal components: what they are, how many there are, and what they follow."""
