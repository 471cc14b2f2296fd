"""Ways to combine signals into one ranking."""
