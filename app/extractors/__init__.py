"""What is read from an upload: a file for each extractor, and one registry."""
