"""What a process keeps in memory, how that follows the database, and its snapshots."""
