"""The default method: trees turn each candidate's evidence into the chance that it is taken."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from app.fusion.blend import Blend, blended
from app.fusion.candidates import Candidates, candidates
from app.fusion.features import features, with_weighted_sum
from app.fusion.model import Model
from app.fusion.relevance import worth_showing
from app.fusion.second_stage import FirstStage, second_stage
from app.fusion.similar_users import standing_traits
from app.fusion.trees import Features, shipped
from app.runtime.arrays import Floats
from app.signals.form_text import analysis
from app.signals.query import Query, Scored

_STARTER_CHANCE = 0.5
"""The chance that a newcomer to an empty site takes a term that certainly fits."""
_SOUND_FLOOR = 0.5
"""How much of a classifier's chance a tag has at least, if the upload has sound and no pictures."""
_SUBJECT_FLOOR, _LEARNED_FLOOR = 0.9, 0.6
_CLEAR_SUBJECT, _BEHIND_SUBJECT = 0.3, 0.6
_BEHIND_TITLE = 0.6
"""What is left of a key phrase's chance beside a title of several words."""
_STARTER_HALF_LIFE = 150
"""Videos on the site at which the starter vocabulary counts half."""


def starter_floor(query: Query) -> float:
    """How far the starter vocabulary stands in for tags that the site and the uploader do not have yet.

    What the pictures show stays behind the title's subject.
    """
    view = query.view
    floor = _STARTER_CHANCE / (1 + (view.size / _STARTER_HALF_LIFE) ** 2) / (1 + len(view.own) / 5)
    subject = max((mark.careful for mark in analysis(query).title.values()), default=0)
    return floor * (1 - _BEHIND_SUBJECT * min(subject / _CLEAR_SUBJECT, 1))


def with_passages(columns: Features, log_odds: Floats) -> Floats:
    """The shipped trees have never met passages, so those give a floor. A site's own trees correct both."""
    if "passages" not in columns:
        return log_odds
    share = np.where(columns["title_words"] > 2, _BEHIND_TITLE, 1) / (1 + columns["own_videos"] / 20) ** 0.5
    raised: Floats = np.maximum(log_odds, logit(share * columns["passages"]))
    return raised


def chances(columns: Features, log_odds: Floats, floor: float | Floats, blend: Blend) -> Floats:
    """The floors stand in for what the trees have never met, until the site's own `blend` has."""
    learned: Floats = expit(log_odds)
    if "subjects" in columns:
        uses = (columns["subjects.uses"] - 1).clip(0) if "subjects" in blend else 0
        learned = np.maximum(learned, columns["subjects"] * _SUBJECT_FLOOR / (1 + uses))
    if "learned" in columns and "listed" not in blend:
        learned = np.maximum(learned, _LEARNED_FLOOR * columns["learned"])
    if "classifiers" in columns:  # the shipped trees have never met an upload with sound alone
        learned = np.maximum(learned, _SOUND_FLOOR * columns["classifiers"] * (columns["has_pictures"] == 0))
    return np.maximum(learned, floor * columns["vocabulary"]) if "vocabulary" in columns else learned


def _ordered(found: Candidates, scores: Floats, weights: Floats) -> Scored:
    best = np.argsort(-scores, kind="stable")[: (scores > 0).sum()]
    tags = [found.tags[at] for at in best.tolist()]
    return Scored(tags, scores[best], lambda at: found.reasons(best[at], weights))


def first_stage(query: Query, model: Model) -> FirstStage:
    found = candidates(query)
    if not found.tags:
        return FirstStage(Scored())
    weights = model.ranker_weights(query.view.viewer, standing_traits(query))
    columns = with_weighted_sum(features(query, found), found.scores, weights)
    floor = starter_floor(query) if "vocabulary" in columns else 0
    log_odds = blended(model.blend, columns, with_passages(columns, shipped().log_odds(columns)))
    log_odds += model.trees.log_odds(columns) if model.trees else 0
    scores = chances(columns, log_odds, floor, model.blend)
    scores = expit(logit(scores) + model.offsets[len(query.view.own) > 0])
    ranking = _ordered(found, scores * worth_showing(query, found, columns, scores), weights)
    return FirstStage(replace(ranking, is_thinned=True), found.tags, scores)


def ranker(query: Query, model: Model) -> Scored:
    return second_stage(query, first_stage(query, model), model.second_stage)


def personal_sum(query: Query, model: Model) -> Scored:
    found = candidates(query)
    weights = model.weights(query.view.viewer, standing_traits(query)).own
    return _ordered(found, found.scores @ weights, weights)
