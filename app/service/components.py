"""The models and extractors that read an upload, in plain words."""

from typing import NamedTuple

from app.extractors import registry
from app.extractors.base import AnyExtractor
from app.extractors.keyframe_vectors import KeyframeVectors
from app.runtime.settings import Settings

EXTRACTORS = {
    "keyframe-vectors": ("Pictures", "Looks at a few frames of each video."),
    "sound": ("Sound", "Listens to a few seconds, to learn what the site's subjects sound like."),
    "descriptor": ("Whole-video features", "Measures colour, motion and sound from start to end."),
    "speech": ("Speech", "Writes down what is said."),
    "screen-text": ("Screen text", "Reads slides and other writing in the picture."),
    "llm": ("Language model", "Asks the site's own language model for tags."),
}
"""Each extractor's name and purpose on the admin page. One that is missing here shows under its own name."""


class Component(NamedTuple):
    name: str
    purpose: str
    enabled: bool
    model: str | None = None


def _model(extractor: AnyExtractor, settings: Settings) -> str | None:
    """The extractor's own constant, or else the setting that is named after it."""
    if extractor is KeyframeVectors:
        return settings.model if settings.encoder == "siglip" else settings.encoder
    setting = f"{extractor.name.replace('-', '_')}_model"
    return getattr(settings, setting, None) or getattr(extractor, "model", None)


def of_site(settings: Settings) -> list[Component]:
    """Those that are on come first."""
    found = [
        Component(*EXTRACTORS.get(name, (name, "")), one.is_enabled(settings), _model(one, settings))
        for name, one in registry.registered().items()
    ]
    starter = "Everyday subjects, so that a new site has tags to offer."
    found.append(Component("Starter vocabulary", starter, settings.starter_vocabulary))
    return sorted(found, key=lambda one: not one.enabled)
