"""The text model, which a process loads once."""

import logging
from functools import cache

from app.encoders.minilm import TextEncoder
from app.errors import Unavailable
from app.runtime.settings import Settings
from app.signals.query import TextSetup
from app.tagger.tagger import Tagger

log = logging.getLogger(__name__)


@cache
def _tagger(source: str) -> Tagger | None:
    try:
        return Tagger(TextEncoder(source, progress=True))
    except Unavailable as error:
        log.warning("Until the next start, suggestions do without the tagger. %s", error)
        return None


def text_setup(settings: Settings) -> TextSetup:
    tagger = None if settings.text_model == "off" else _tagger(settings.text_model)
    return TextSetup(tagger, settings.language, settings.starter_vocabulary)


def missing_models(settings: Settings) -> list[str]:
    """For `degraded`."""
    return [] if text_setup(settings).tagger else ["tagger"]
