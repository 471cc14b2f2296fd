"""What is said in an upload and what it shows in writing."""

from app.extractors.speech import Speech
from app.language.passages import Passage, caption_passages
from app.signals.query import Query, once


@once
def passages(query: Query) -> tuple[Passage, ...]:
    """Captions that were sent come before the file's own, and before its transcript."""
    said = caption_passages(query.form.captions) or query.results.get(Speech) or ()
    return (*said,)
