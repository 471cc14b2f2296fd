"""Sources of evidence. Each takes a query and gives scored tags."""
