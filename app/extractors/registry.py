"""The extractors. A new one takes one line. Slow ones run in this order."""

from pkgutil import resolve_name

from app.extractors.base import AnyExtractor
from app.runtime.settings import Settings

EXTRACTORS = [
    "app.extractors.keyframe_vectors:KeyframeVectors",
    "app.extractors.sound:Sound",
    "app.extractors.tracks:Tracks",
    "app.extractors.speech:Speech",
    "app.extractors.screen_text:ScreenText",
    "app.extractors.descriptor:Descriptor",
    "app.extractors.language_model.extractor:LanguageModel",
]


def registered() -> dict[str, AnyExtractor]:
    return {extractor.name: extractor for extractor in map(resolve_name, EXTRACTORS)}


def enabled(settings: Settings, slow: bool = False, reads_form: bool = False) -> list[AnyExtractor]:
    """The quick ones, the `slow` ones that read the file, or those that read the form."""
    return [
        extractor
        for extractor in registered().values()
        if extractor.reads_form == reads_form
        and (reads_form or extractor.slow == slow)
        and extractor.is_enabled(settings)
    ]
