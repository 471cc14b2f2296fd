"""Tag suggestions from reeltag in MediaCMS."""
