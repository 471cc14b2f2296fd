"""Who may learn from a video, in SQL. `app.corpus.view` applies the same `Audience` in memory.

No other query compares a visibility. Each predicate is on the table of videos.
"""

from sqlalchemy import func

from app.corpus.video import AUDIENCES, Audience
from app.storage.schema import videos

_STATED = func.coalesce(videos.c.visibility, "")

PUBLIC = _STATED.in_([name for name, audience in AUDIENCES.items() if audience == Audience.PUBLIC])
"""Its id, text and pictures may be shown to anyone."""
NOT_PRIVATE = _STATED.in_(list(AUDIENCES))
"""It may go into what the whole site shares: statistics, classifiers, codebooks and the keyframe index."""
