"""A classifier for each tag, learned from picture and sound (Toderici et al. 2010, section 3.2)."""
