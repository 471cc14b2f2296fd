"""Every method that can be served, by name."""

from collections.abc import Callable

from app.fusion.model import Model
from app.fusion.ranker import personal_sum, ranker
from app.fusion.similar_users import traits
from app.fusion.thesis import by_rule, mixed
from app.signals.channel import channel
from app.signals.classifiers import classifiers
from app.signals.concept import concept
from app.signals.cooccurrence import cooccurrence
from app.signals.history import history
from app.signals.neighbours import neighbours, personal_transfer
from app.signals.popularity import global_tags
from app.signals.query import Query, Scored, Signal

Method = Callable[[Query, Model], Scored]
DEFAULT_METHOD = "ranker"


def _alone(signal: Signal) -> Method:
    return lambda query, _: signal(query)


def _sum_by_rank(query: Query, model: Model) -> Scored:
    return mixed(query, model.rank_mix, by_rank=True)


def _sum_by_score(query: Query, model: Model) -> Scored:
    return mixed(query, model.score_mix, by_rank=False)


def _sum_of_similar_users(query: Query, model: Model) -> Scored:
    return mixed(query, model.mix_of_similar_users(query.view.viewer, traits(query)), by_rank=True)


METHODS: dict[str, Method] = {
    "global": _alone(global_tags),
    "history": _alone(history),
    "cooccurrence": _alone(cooccurrence),
    "channel": _alone(channel),
    "concept": _alone(concept),
    "neighbours": _alone(neighbours),
    "personal-transfer": _alone(personal_transfer),
    "classifiers": _alone(classifiers),
    "rule": lambda query, model: by_rule(query, model.rule),
    "weighted-sum": lambda query, model: (_sum_by_rank if model.by_rank else _sum_by_score)(query, model),
    "weighted-sum-by-rank": _sum_by_rank,
    "weighted-sum-by-score": _sum_by_score,
    "weighted-sum-similar-users": _sum_of_similar_users,
    "weighted-sum-personal": personal_sum,
    DEFAULT_METHOD: ranker,
}
