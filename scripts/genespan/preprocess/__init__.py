"""From values as read to comparable values."""
