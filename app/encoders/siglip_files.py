"""Which SigLIP 2 checkpoint is used, and the files that it is converted into."""

import json
from dataclasses import dataclass
from pathlib import Path

from app.encoders.base import Space
from app.encoders.model_cache import Recipe, converted

DEFAULT_MODEL = "google/siglip2-base-patch16-224"
_CHECKPOINT = ("config.json", "tokenizer.model", "model.safetensors")
RECIPE = Recipe(
    "siglip-3",
    _CHECKPOINT,
    {DEFAULT_MODEL: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"},
    "app.encoders.convert",
    f"Put {', '.join(_CHECKPOINT)} from {DEFAULT_MODEL} in a folder and set REELTAG_MODEL to that "
    "folder, or set REELTAG_ENCODER=visual-words, which needs no download.",
)
PICTURE_TOWER = ("vision.onnx", "vision.weights")
TEXT_TOWER = ("text.onnx", "text.weights", "tokenizer.model", "tokens.npy")


@dataclass(frozen=True)
class Converted:
    folder: Path
    space: Space
    side: int
    """The width and height at which the picture tower sees."""
    text_length: int
    """The number of tokens that the text tower reads."""


def prepare(source: str = DEFAULT_MODEL, tower: tuple[str, ...] = (), progress: bool = False) -> Converted:
    """Makes a hub id or a folder ready to load. Without a `tower`, this then reads two small files."""
    folder = converted(RECIPE, source, ["model.json", *tower], progress)
    facts = json.loads((folder / "model.json").read_text())
    return Converted(folder, Space(facts["name"], facts["dimensions"]), facts["side"], facts["text_length"])
