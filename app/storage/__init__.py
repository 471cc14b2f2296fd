"""The database, which is the truth, and the store of uploads."""
