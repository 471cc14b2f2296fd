"""Fits a model to a replay of the site's uploads."""
