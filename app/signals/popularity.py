"""Tags that the whole site uses."""

import numpy as np

from app.corpus.columns import tally
from app.signals.query import DEPTH, Query, Reason, Scored, counted, once, top

_TREND_VIDEOS = 300


@once
def global_tags(query: Query) -> Scored:
    """Henter 3.2: the site's most used tags, as a share of its videos."""
    view = query.view
    tags, videos = view.popular(DEPTH)
    scores = videos / max(view.size, 1)
    return top(view, tags, scores, lambda at: Reason(f"used on {counted(videos[at], 'video')} of the site"))


@once
def trend(query: Query) -> Scored:
    """The share of the latest uploaders who used the tag, whenever the latest uploads were."""
    view = query.view
    rows = view.newest(_TREND_VIDEOS)
    owners = view.owners(rows)
    at, used = view.tags_of(rows)
    tags, uploaders = tally(np.unique(used << 31 | owners[at]) >> 31)
    scores = np.where(uploaders > 1, uploaders, 0) / (len(np.unique(owners)) + 10)
    return top(view, tags, scores, lambda at: Reason(f"lately used by {counted(uploaders[at], 'uploader')}"))
