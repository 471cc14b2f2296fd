"""What the ranker takes from the upload's pictures."""

from collections.abc import Sequence

import numpy as np

from app.corpus.ids import sum_by_id
from app.extractors.screen_text import ScreenText
from app.index.matches import TagMatch
from app.language.tags import fold
from app.runtime.arrays import Floats
from app.signals.cooccurrence import companions
from app.signals.form_text import term_language
from app.signals.neighbours import Neighbours, own_neighbours, seen_at, site_neighbours, transfer
from app.signals.query import Query, Scored, once, top_texts
from app.signals.reasons import Reason
from app.signals.voting import capped_per_uploader
from app.vocabulary.starter import starter_terms

_DOUBT = 10.0
_SITE_SHARPNESS = 6.5  # tuned on the train file of thumbnails-2021
_OWN_SHARPNESS = 8.0
_MOSTLY = 0.6


@once
def shows_slides(query: Query) -> bool:
    """Slides look alike whatever their subject, so guesses from their looks yield to what they say."""
    screen = query.results.get(ScreenText)
    return screen is not None and screen.slides >= _MOSTLY


def _likeness(distances: Floats, site: Neighbours, sharpness: float) -> Floats:
    """How unusually near these are among the keyframe's neighbours, whatever the encoder's scale."""
    usual = float(np.median(site.distances)) if len(site.distances) >= 10 else 0.4
    likeness: Floats = np.exp(sharpness * np.maximum(1 - distances / max(usual, 1e-3), -0.5))
    return likeness


@once
def lookalikes(query: Query) -> Scored:
    """The tags of other uploaders' videos that look like this one."""
    if shows_slides(query):
        return Scored()
    votes = []
    for site in site_neighbours(query):
        others = ~query.view.is_own(site.rows)
        weights = _likeness(site.distances[others], site, _SITE_SHARPNESS)
        votes.append((site.rows[others], capped_per_uploader(query.view, site.rows[others], weights)))
    return transfer(query, votes, _DOUBT)


@once
def own_lookalikes(query: Query) -> Scored:
    """The uploader's history, weighted by how much each video looks like this one."""
    pairs = zip(own_neighbours(query), site_neighbours(query), strict=True)
    return transfer(
        query, [(own.rows, _likeness(own.distances, site, _OWN_SHARPNESS)) for own, site in pairs], 0.1
    )


def _seen(query: Query, found: Sequence[TagMatch]) -> Scored:
    by_tag = {} if shows_slides(query) else {fold(seen.tag): seen for seen in found}

    def reason(tag: str) -> Reason:
        return seen_at(query, Reason("picture"), by_tag[tag].keyframe)

    return top_texts({tag: seen.strength for tag, seen in by_tag.items()}, reason)


@once
def seen_terms(query: Query) -> list[TagMatch]:
    """In the uploader's language. A starter term without a label in it is left out."""
    starter, language = starter_terms(), term_language(query)
    labelled: dict[str, TagMatch] = {}
    for seen in query.visual.terms:
        is_starter = query.text.has_starter_terms and fold(seen.tag) in starter.terms
        if label := starter.label(fold(seen.tag), language) if is_starter else seen.tag:
            labelled.setdefault(fold(label), seen._replace(tag=label))
    return list(labelled.values())


@once
def vocabulary(query: Query) -> Scored:
    """Terms of the starter vocabulary that the pictures show."""
    return _seen(query, seen_terms(query))


@once
def seen_tags(query: Query) -> Scored:
    """The site's own tags that the pictures show, if several uploaders use them."""
    found = query.visual.site_tags
    common = query.view.common([seen.tag for seen in found])
    return _seen(query, [seen for seen in found if seen.tag in common])


@once
def with_seen(query: Query) -> Scored:
    """What other uploaders put beside the terms and tags that the pictures show."""
    shown = vocabulary(query), seen_tags(query)
    ids = query.view.lexicon.ids(tag for scored in shown for tag in scored.tags[:30])
    seeds, strengths = sum_by_id(ids, np.concatenate([scored.scores[:30] for scored in shown]))

    def wording(seed: str) -> Reason:
        """Only the vocabulary is vetted. A tag of the site may be a lookalike's name, or an insult."""
        vetted = seed in vocabulary(query).tags
        return Reason("with-seen-term", {"tag": seed}) if vetted else Reason("with-seen")

    return companions(query.view, seeds, strengths, wording)
