"""The shape of the tagger's network, which serving and fitting share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from app.encoders.minilm_files import SHARED_LAYERS

SHIPPED_LAYERS = Path(__file__).parent / "layers.onnx"
SHIPPED_HEAD = Path(__file__).parent / "head.npz"

LAYERS = range(SHARED_LAYERS, 8)
"""Those of the text encoder that are tuned. Its higher ones blur the words of a sentence together."""
MOST_TOKENS = 80
"""Of a title and its description together."""
LONGEST_SPAN = 12
"""In tokens."""
HEAD_WIDTH = 128
TAKEN, CAREFUL = 0, 1
"""The two outputs: whether an uploader takes the span as a tag, and whether a careful one would."""


def tagger_input(title: str, description: str) -> str:
    """The tokenizer drops line breaks, so a sign stands for each."""
    return f"{title} ¶ {description}".replace("\n", "¦") if description else title


def span_log_odds(head: Mapping[str, Any], states: Any, first: Any, last: Any) -> Any:
    """Scores spans by their first token, their last, their mean and their length.

    `states` has a row for each token, and no span begins at row 0. It takes NumPy's arrays or PyTorch's.
    """
    sums = (states @ head["inside"]).cumsum(0)
    hidden = (states @ head["first"])[first] + (states @ head["last"])[last] + head["length"][last - first]
    hidden = hidden + (sums[last] - sums[first - 1]) / (last - first + 1)[:, None]
    return hidden.clip(0) @ head["output"] + head["bias"]
