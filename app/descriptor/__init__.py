"""The audiovisual descriptor of Toderici et al. 2010, section 3.1."""
