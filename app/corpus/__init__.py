"""The site's videos and tags in memory, and the view of them that one uploader may have."""
