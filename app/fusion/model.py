"""Everything that training fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.arrays import Floats
from app.fusion import personal
from app.fusion.personal import Experience, pulled, typical_upload
from app.fusion.similar_users import Crowd
from app.fusion.thesis import Mix, Rule
from app.fusion.trees import Trees
from app.signals.registry import DEFAULT_WEIGHTS, SIGNALS

_THESIS_NEIGHBOURS = 5


class Uploader(NamedTuple):
    """All that a model holds on one user."""

    traits: Floats
    experience: Experience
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
    site: Experience = field(
        default_factory=lambda: Experience(0, np.zeros((len(SIGNALS), len(SIGNALS) + 1)))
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

    @cached_property
    def _stiffness(self) -> Floats:
        return typical_upload(self.site)

    @cached_property
    def site_weights(self) -> Floats:
        return pulled(DEFAULT_WEIGHTS, personal.OWN_PRIOR * self._stiffness, self.site.products)

    @cached_property
    def _crowd(self) -> tuple[Crowd, list[Uploader]]:
        users = sorted(self.uploaders)
        uploaders = [self.uploaders[user] for user in users]
        return Crowd(users, [uploader.traits for uploader in uploaders]), uploaders

    @cached_property
    def _mixers(self) -> tuple[Crowd, Floats]:
        users = sorted(user for user, uploader in self.uploaders.items() if uploader.best_mix)
        mixes = np.array([self.uploaders[user].best_mix for user in users])
        return Crowd(users, [self.uploaders[user].traits for user in users]), mixes

    def weights(self, user: str, traits: Floats) -> Weights:
        crowd, uploaders = self._crowd
        peers = [uploaders[at].experience for at in crowd.nearest(user, traits, personal.SIMILAR_USERS)]
        own = shared = self.site_weights
        if peers:
            pooled = np.sum([peer.products for peer in peers], axis=0)
            own = shared = pulled(shared, personal.SIMILAR_USERS_PRIOR * self._stiffness, pooled)
        if known := self.uploaders.get(user):
            own = pulled(shared, personal.OWN_PRIOR * self._stiffness, known.experience.products)
        own_uploads = known.experience.uploads if known else 0
        return Weights(own, shared, self.site_weights, own_uploads)

    def ranker_weights(self, user: str, traits: Floats) -> Floats:
        return self.weights(user, traits).own if self.ranker_is_personal else DEFAULT_WEIGHTS

    def mix_of_similar_users(self, user: str, traits: Floats) -> Mix:
        """Henter 4.8.3: the nearest of five users has five votes, the farthest one."""
        crowd, mixes = self._mixers
        near = crowd.nearest(user, traits, _THESIS_NEIGHBOURS)
        if not len(near):
            return self.rank_mix
        return Mix(
            *np.average(mixes[near], axis=0, weights=_THESIS_NEIGHBOURS - np.arange(len(near))).tolist()
        )
