"""The models and extractors that read an upload, in plain words."""

from collections.abc import Callable
from typing import NamedTuple

from app.cache.text import missing_models
from app.extractors import registry
from app.extractors.base import AnyExtractor
from app.runtime.settings import Settings


class Component(NamedTuple):
    name: str
    purpose: str
    enabled: bool
    model: str | None = None


class Described(NamedTuple):
    name: str
    purpose: str
    model: Callable[[Settings], str | None] | None = None
    """For an extractor whose model the settings choose."""


EXTRACTORS = {
    "keyframe-vectors": Described(
        "Pictures",
        "Looks at a few frames of each video.",
        lambda settings: settings.model if settings.encoder == "siglip" else settings.encoder,
    ),
    "sound": Described("Sound", "Listens to a few seconds, to learn what the site's subjects sound like."),
    "tracks": Described("Tracks", "Checks whether a file has sound or captions to read."),
    "speech": Described("Speech", "Writes down what is said.", lambda settings: settings.speech_model),
    "screen-text": Described("Screen text", "Reads slides and other writing in the picture."),
    "descriptor": Described("Whole-video features", "Measures colour, motion and sound from start to end."),
    "language-model": Described(
        "Language model", "Asks your own language model for tags.", lambda settings: settings.llm_model
    ),
}
"""One that is missing here shows under its own name."""


def _of_extractor(extractor: AnyExtractor, settings: Settings) -> Component:
    name, purpose, chosen = EXTRACTORS.get(extractor.name, Described(extractor.name, ""))
    model = chosen(settings) if chosen else getattr(extractor, "model", None)
    return Component(name, purpose, extractor.is_enabled(settings), model)


def _of_text(settings: Settings) -> Component:
    purpose = "Finds tags and topics in titles and descriptions."
    if settings.text_model == "off":
        return Component("Text", purpose, False)
    if missing_models(settings):
        purpose += " Its model could not be loaded; the log says why."
    return Component("Text", purpose, not missing_models(settings), settings.text_model)


def of_site(settings: Settings) -> list[Component]:
    """Those that are on come first."""
    starter = "Everyday subjects, so that a new site has tags to offer."
    found = [
        _of_text(settings),
        *(_of_extractor(extractor, settings) for extractor in registry.registered().values()),
        Component("Starter vocabulary", starter, settings.starter_vocabulary),
    ]
    return sorted(found, key=lambda one: not one.enabled)
