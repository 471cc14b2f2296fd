"""The tags of the channels that the uploader follows."""

from app.signals.query import Query, Scored, once, top
from app.signals.reasons import Reason, counted


@once
def channel(query: Query) -> Scored:
    """Henter 3.5: the share of the followed channels' videos that have the tag."""
    view = query.view
    tags, videos = view.votes(view.subscribed)

    def reason(at: int) -> Reason:
        return counted("followed", videos[at])

    return top(view, tags, videos / max(len(view.subscribed), 1), reason)
