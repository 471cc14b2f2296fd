"""Readers that turn what a site already has into records. They know nothing of the database."""
