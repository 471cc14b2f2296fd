"""How long each thing is kept. `app/jobs/cleanup.py` deletes what is older."""

_DAY = 86_400

SUGGESTION_SECONDS = 7 * _DAY
JOB_SECONDS = SUGGESTION_SECONDS
"""A suggestion's jobs tell which of its extractors failed."""
PERSONAL_SECONDS = 20 * 3600
"""For what may still name an erased user, such as the change log. It must go within a day."""
ERASURE_SECONDS = 365 * _DAY
"""For the marks that keep a late write from bringing back what was deleted."""
