"""Questions that a table answers: look-ups, counts and extremes."""
