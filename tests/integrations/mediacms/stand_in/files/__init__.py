"""Stands in for the MediaCMS app of this name, with only what the integration touches."""
