"""Turns word lists into a vocabulary, and sample media into its bias correction."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.encoders.base import Encoder
from app.errors import InvalidInput
from app.media.decoder import Decoder
from app.vocabulary.background import AXES, Background
from app.vocabulary.blanks import blank_pictures
from app.vocabulary.evidence import Embed, embed_prompts
from app.vocabulary.vocabulary import Vocabulary
from app.vocabulary.wordlist import read_terms


def build(files: Sequence[Path], embed: Embed, space: str) -> Vocabulary:
    """`embed` is the text tower of the encoder that `space` names."""
    terms = read_terms(files)
    if not terms:
        raise InvalidInput(f"No terms in {', '.join(map(str, files))}. Write one term on each line.")
    return Vocabulary(space, terms, embed_prompts([term.looks for term in terms], embed))


def fit_background(media: Sequence[Path], encoder: Encoder, vocabulary: Vocabulary) -> Background:
    """`media` should be as varied as uploads are: whatever most of it shows is taken for ordinary."""
    if len(media) <= AXES:
        raise InvalidInput(f"{len(media)} files are too few to measure bias. Give more than {AXES}.")
    with Decoder() as decoder:
        frames = [encoder.encode([frame.picture() for frame in decoder.keyframes([path])]) for path in media]
    blanks = encoder.encode(list(blank_pictures()))
    return Background.fit(encoder.name, np.vstack(frames), vocabulary.vectors, blanks)
