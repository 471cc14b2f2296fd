"""Tags that the whole site uses."""

import numpy as np

from app.corpus.ids import sum_by_id
from app.corpus.view import View
from app.signals.query import DEPTH, Query, Scored, once, top
from app.signals.reasons import counted

_TREND_VIDEOS = 300


@once
def global_tags(query: Query) -> Scored:
    """Henter 3.2: the site's most used tags, as a share of its videos."""
    view = query.view
    tags, videos = view.popular(DEPTH)
    scores = videos / max(view.size, 1)
    return top(view, tags, scores, lambda at: counted("site", videos[at]))


def _trending(view: View) -> Scored:
    rows = view.newest(_TREND_VIDEOS)
    owners = view.owners(rows)
    at, used = view.tags_of(rows)
    tags, uploaders = sum_by_id(sum_by_id(used << 31 | owners[at])[0] >> 31)
    scores = np.where(uploaders > 1, uploaders, 0) / (len(sum_by_id(owners)[0]) + 10)
    return top(view, tags, scores, lambda at: counted("trend", uploaders[at]))


def trend(query: Query) -> Scored:
    """The share of the latest uploaders who used the tag, whenever the latest uploads were."""
    return query.view.of_site(_trending)
