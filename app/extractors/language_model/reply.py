"""From what a model wrote to tags. Nothing else is taken from it."""

import json
from contextlib import suppress

import regex

from app.extractors.language_model.prompt import MOST_TAGS
from app.language.tags import distinct

LONGEST_TAG, _MOST_WORDS = 60, 8
_REASONING = regex.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*", regex.S)
_TAGS_BEGIN = regex.compile(r'"tags"\s*:\s*(?=\[)')
_MOST_TRIED = 5
_NO_PART_OF_A_TAG = regex.compile(r"[\p{Cc}\p{Cs}\ufffd<>{}]")


def _is_tag(text: str) -> bool:
    is_short = len(text) <= LONGEST_TAG and len(text.split()) <= _MOST_WORDS
    return is_short and any(map(str.isalnum, text)) and not _NO_PART_OF_A_TAG.search(text)


def tags_in(content: str) -> list[str] | None:
    """The last whole list of tags outside the model's reasoning, whatever stands around it, or `None`."""
    text = _REASONING.sub("", content)
    for begin in list(_TAGS_BEGIN.finditer(text))[::-1][:_MOST_TRIED]:
        with suppress(ValueError, RecursionError):
            listed, _ = json.JSONDecoder().raw_decode(text, begin.end())
            parts = (part for item in listed if isinstance(item, str) for part in item.split(","))
            tags = list(distinct(filter(_is_tag, map(str.strip, parts))).values())[:MOST_TAGS]
            if tags or not listed:
                return tags
    return None
