"""reeltag suggests tags while someone uploads a video."""
