"""Each uploader's own weights for the signals.

The weighted sum of a tag's scores is fitted, by non-negative least squares, to whether the
uploader took the tag. The site's uploads pull the weights away from the defaults, those of
similar uploaders away from the site's, and the uploader's own away from theirs.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from app.runtime.arrays import Floats, Mask

SIMILAR_USERS = 30
SIMILAR_USERS_PRIOR = 150.0
OWN_PRIOR = 15.0
"""The weights move half-way from their prior after this many uploads."""


class LeastSquaresSums(NamedTuple):
    """All that least squares needs to know of some uploads."""

    uploads: int
    products: Floats
    """Xᵀ[X y], for the candidates' scores X and whether each was taken, y."""

    @classmethod
    def of_upload(cls, scores: Floats, taken: Mask) -> "LeastSquaresSums":
        return cls(1, scores.T.astype(float) @ np.column_stack([scores, taken]))

    def plus(self, other: "LeastSquaresSums") -> "LeastSquaresSums":
        return LeastSquaresSums(self.uploads + other.uploads, self.products + other.products)


def ridge_fit(prior: Floats, stiffness: Floats, products: Floats) -> Floats:
    """The weights w ≥ 0 that minimise the squared error plus (w − prior)ᵀ · stiffness · (w − prior)."""
    root = np.linalg.cholesky(products[:, :-1] + stiffness)
    weights: Floats = nnls(root.T, np.linalg.solve(root, products[:, -1] + stiffness @ prior))[0]
    return weights


def typical_upload(site: LeastSquaresSums) -> Floats:
    """The stiffness of one average upload. The ridge holds signals that the site has never used."""
    stiffness: Floats = site.products[:, :-1] / max(site.uploads, 1) + 0.01 * np.eye(len(site.products))
    return stiffness
