"""Measures every method against the tags that uploaders chose."""
