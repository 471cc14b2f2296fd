"""The tags of the channels that the uploader follows."""

from app.signals.query import Query, Reason, Scored, counted, once, top


@once
def channel(query: Query) -> Scored:
    """Henter 3.5: the share of the followed channels' videos that have the tag."""
    view = query.view
    tags, videos = view.votes(view.subscribed)

    def reason(at: int) -> Reason:
        return Reason(f"on {counted(videos[at], 'video')} of channels that you follow")

    return top(view, tags, videos / max(len(view.subscribed), 1), reason)
