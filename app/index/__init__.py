"""Search among the vectors of stored keyframes."""
