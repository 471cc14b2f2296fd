"""The hashed terms under which a video's text is indexed."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from app.corpus.ids import distinct_ids, is_in
from app.corpus.lexicon import Lexicon
from app.corpus.video import Video
from app.language.tags import fold
from app.language.text import hashes_by_group, ngrams, words
from app.runtime.arrays import Ints

LONGEST_PHRASE = 3
"""Words in the longest title phrase that is counted."""
DESCRIPTION_CHARACTERS = 500
"""How much of a description is indexed. The rest is mostly links and credits."""


class Field(IntEnum):
    """Where a word or phrase was found. A term is its hash XOR one of these arbitrary masks."""

    TITLE = 0
    DESCRIPTION = 0x9E3779B9
    TAGS = 0x7F4A7C15
    """A word of any tag."""
    TITLE_AS_TAG = 0x3C6EF372
    """A phrase of the title that is also a whole tag."""
    TITLE_IN_TAGS = 0xDAA66D2B
    """A word of the title that is also in some tag."""
    CONCEPT = 0x78DDE6E4


def description_words(description: str) -> list[str]:
    return list(dict.fromkeys(words(fold(description[:DESCRIPTION_CHARACTERS]))))


def terms_of(
    videos: Sequence[Video], at: Ints, tags: Ints, merged: Sequence[Sequence[str]], lexicon: Lexicon
) -> tuple[Ints, Ints]:
    """The distinct terms of each video, beside its position.

    `at` is the position of each tag's video. `merged` has each video's tags that others stand for.
    """
    phrases = term_keys(
        *hashes_by_group([list(ngrams(words(fold(v.title)), LONGEST_PHRASE)) for v in videos])
    )
    whole_tags = np.concatenate([term_keys(at, lexicon.hashes(tags)), term_keys(*hashes_by_group(merged))])
    of_tag, tag_words = lexicon.words(tags)
    merged_words = hashes_by_group([words(" ".join(one)) for one in merged])
    tag_words = np.concatenate([term_keys(at[of_tag], tag_words), term_keys(*merged_words)])
    fields = {
        Field.TITLE: phrases,
        Field.DESCRIPTION: term_keys(*hashes_by_group([description_words(v.description) for v in videos])),
        Field.TAGS: tag_words,
        Field.TITLE_AS_TAG: whole_tags[is_in(whole_tags, phrases)],
        Field.TITLE_IN_TAGS: tag_words[is_in(tag_words, phrases)],
        Field.CONCEPT: term_keys(*hashes_by_group([[v.concept] if v.concept else [] for v in videos])),
    }
    terms = distinct_ids(np.concatenate([keys ^ field for field, keys in fields.items()]))
    return terms >> 32, terms & 0xFFFFFFFF


def term_keys(positions: Ints, hashes: Ints) -> Ints:
    """One number for each pair of a video's position and a hash."""
    return positions << 32 | hashes
