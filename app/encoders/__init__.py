"""Pictures and text into vectors."""
