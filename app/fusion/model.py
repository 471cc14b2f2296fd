"""Everything that training fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.fusion import personal
from app.fusion.blend import Blend
from app.fusion.personal import LeastSquaresSums, ridge_fit, typical_upload
from app.fusion.similar_users import UserIndex
from app.fusion.thesis import Mix, Rule
from app.fusion.trees import Trees
from app.runtime.arrays import Floats
from app.signals.registry import DEFAULT_WEIGHTS, SIGNALS

_THESIS_NEIGHBOURS = 5


class Uploader(NamedTuple):
    """All that a model holds on one user."""

    traits: Floats
    sums: LeastSquaresSums
    best_mix: Mix | None = None
    """The mean of the weights that would have served their uploads best."""


class Weights(NamedTuple):
    """One user's weights for the signals, and what they rest on."""

    own: Floats
    similar_users: Floats
    site: Floats
    own_uploads: int


@dataclass(frozen=True)
class Model:
    """With no arguments, the model that serves a site until its first training."""

    rule: Rule = Rule()  # noqa: RUF009
    rank_mix: Mix = Mix()  # noqa: RUF009
    score_mix: Mix = Mix()  # noqa: RUF009
    by_rank: bool = True
    site: LeastSquaresSums = field(
        default_factory=lambda: LeastSquaresSums(0, np.zeros((len(SIGNALS), len(SIGNALS) + 1)))
    )
    uploaders: Mapping[str, Uploader] = field(default_factory=dict)
    trees: Trees | None = None
    """Corrections to the shipped ranker."""
    ranker_is_personal: bool = True
    """False if the ranker checked better with the default weights in its sum than with the fitted ones."""
    offsets: Sequence[float] = (0.0, 0.0)
    """Added to the log-odds of a first and of a later upload, to calibrate scores for this site."""
    fitted_until: float = -np.inf
    """The time of the newest upload that any part was fitted to."""
    second_stage: Mapping[str, float] = field(default_factory=dict)
    """Corrections to the shipped weights of the language model's tags."""
    blend: Blend = field(default_factory=dict)
    """What comes between the shipped trees and the corrections."""
    reads_text: bool = False
    """Whether the site has a text model."""

    @cached_property
    def _stiffness(self) -> Floats:
        return typical_upload(self.site)

    @cached_property
    def site_weights(self) -> Floats:
        return ridge_fit(DEFAULT_WEIGHTS, personal.OWN_PRIOR * self._stiffness, self.site.products)

    @cached_property
    def _user_index(self) -> tuple[UserIndex, list[Uploader]]:
        users = sorted(self.uploaders)
        uploaders = [self.uploaders[user] for user in users]
        return UserIndex(users, [uploader.traits for uploader in uploaders]), uploaders

    @cached_property
    def _mixers(self) -> tuple[UserIndex, Floats]:
        users = sorted(user for user, uploader in self.uploaders.items() if uploader.best_mix)
        mixes = np.array([self.uploaders[user].best_mix for user in users])
        return UserIndex(users, [self.uploaders[user].traits for user in users]), mixes

    def weights(self, user: str, traits: Floats) -> Weights:
        user_index, uploaders = self._user_index
        peers = [uploaders[at].sums for at in user_index.nearest(user, traits, personal.SIMILAR_USERS)]
        own = shared = self.site_weights
        if peers:
            pooled = np.sum([peer.products for peer in peers], axis=0)
            own = shared = ridge_fit(shared, personal.SIMILAR_USERS_PRIOR * self._stiffness, pooled)
        if known := self.uploaders.get(user):
            own = ridge_fit(shared, personal.OWN_PRIOR * self._stiffness, known.sums.products)
        own_uploads = known.sums.uploads if known else 0
        return Weights(own, shared, self.site_weights, own_uploads)

    def ranker_weights(self, user: str, traits: Floats) -> Floats:
        return self.weights(user, traits).own if self.ranker_is_personal else DEFAULT_WEIGHTS

    def mix_of_similar_users(self, user: str, traits: Floats) -> Mix:
        """Henter 4.8.3: the nearest of five users has five votes, the farthest one."""
        user_index, mixes = self._mixers
        near = user_index.nearest(user, traits, _THESIS_NEIGHBOURS)
        if not len(near):
            return self.rank_mix
        return Mix(
            *np.average(mixes[near], axis=0, weights=_THESIS_NEIGHBOURS - np.arange(len(near))).tolist()
        )
