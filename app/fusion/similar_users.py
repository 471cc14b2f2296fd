"""Henter 4.8.3: uploaders who resemble this one, by five standardised traits."""

from collections.abc import Sequence

import numpy as np

from app.runtime.arrays import Floats, Ints
from app.signals.neighbours import Neighbours, own_neighbours, site_neighbours
from app.signals.query import Query

TRAITS = (
    "tags used",
    "distance to neighbours",
    "distance to own videos",
    "videos followed",
    "upload interval",
)
_OF_THE_UPLOAD = slice(1, 3)


def _mean_distance(keyframes: Sequence[Neighbours]) -> float:
    distances = np.concatenate([np.zeros(0), *(found.distances for found in keyframes)])
    return float(distances.mean()) if len(distances) else np.nan


def without_upload(traits: Floats) -> Floats:
    standing = traits.copy()
    standing[_OF_THE_UPLOAD] = np.nan
    return standing


def standing_traits(query: Query) -> Floats:
    """The traits that do not depend on the upload. A trait that is unknown is NaN."""
    view = query.view
    own = view.own
    interval = -np.diff(view.times(own[[0, -1]]))[0] / (len(own) - 1) if len(own) > 1 else np.nan
    return np.array([len(view.own_tags.ids), np.nan, np.nan, len(view.subscribed), interval])


def traits(query: Query) -> Floats:
    found = standing_traits(query)
    found[_OF_THE_UPLOAD] = _mean_distance(site_neighbours(query)), _mean_distance(own_neighbours(query))
    return found


class UserIndex:
    """Uploaders with known traits, searchable by likeness."""

    def __init__(self, users: Sequence[str], known: Sequence[Floats]) -> None:
        self._position = {user: position for position, user in enumerate(users)}
        table = np.ma.masked_invalid(np.array(known, float).reshape(-1, len(TRAITS)))
        self._mean = table.mean(axis=0).filled(0) if users else np.zeros(len(TRAITS))
        spread = table.std(axis=0).filled(0) if users else np.zeros(len(TRAITS))
        self._spread = np.where(spread > 0, spread, np.inf)
        self._standard = np.nan_to_num((table.filled(np.nan) - self._mean) / self._spread).T.copy()

    def nearest(self, user: str, own: Floats, most: int) -> Ints:
        """Positions of the other uploaders who are most like this one, nearest first."""
        standard = (own - self._mean) / self._spread
        distances = np.zeros(self._standard.shape[1])
        for trait in np.flatnonzero(~np.isnan(standard)):
            distances += (self._standard[trait] - standard[trait]) ** 2
        bound = np.partition(distances, most)[most] if len(distances) > most else np.inf
        near = np.flatnonzero(distances <= bound)
        near = near[near != self._position.get(user, -1)]
        nearest: Ints = near[np.argsort(distances[near], kind="stable")[:most]]
        return nearest
