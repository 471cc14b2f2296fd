"""What is said in an upload and what it shows in writing."""

from app.extractors.screen_text import ScreenText
from app.extractors.speech import Speech
from app.language.passages import Passage, Source, caption_passages
from app.signals.query import Query, once
from app.signals.reasons import Reason, clock


@once
def passages(query: Query) -> tuple[Passage, ...]:
    """Captions that were sent come before the file's own, and before its transcript."""
    heard, screen = query.results.get(Speech), query.results.get(ScreenText)
    said = caption_passages(query.form.captions) or heard or ()
    return (*said, *(screen.passages if screen else ()))


def said_or_shown(passage: Passage) -> Reason:
    message = "on-screen" if passage.source is Source.SCREEN else "said"
    reason = Reason(message, keyframe=passage.keyframe, excerpt=passage.text)
    if passage.seconds is None:
        return reason
    return reason._replace(message=f"{message}-at", values={"time": clock(passage.seconds)})
