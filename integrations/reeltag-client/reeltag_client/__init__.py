"""A client for reeltag, the service that suggests tags for videos."""

from reeltag_client.clients import AsyncClient, Client
from reeltag_client.errors import NotFound, ReeltagError, Refused, Unavailable
from reeltag_client.values import (
    Accepted,
    Page,
    Publication,
    SuggestedTag,
    Suggestion,
    SuggestionFields,
    Video,
    VideoFields,
)

__all__ = [
    "Accepted",
    "AsyncClient",
    "Client",
    "NotFound",
    "Page",
    "Publication",
    "ReeltagError",
    "Refused",
    "SuggestedTag",
    "Suggestion",
    "SuggestionFields",
    "Unavailable",
    "Video",
    "VideoFields",
]
