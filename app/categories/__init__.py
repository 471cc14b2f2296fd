"""Is-a pairs from text, and the categories that they give a site (Toderici et al. 2010, 3.3 to 4)."""
