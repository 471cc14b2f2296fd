import numpy as np

from app.fusion.model import Model, Uploader
from app.fusion.personal import LeastSquaresSums
from app.signals.registry import SIGNALS

HISTORY, CHANNEL = list(SIGNALS).index("history"), list(SIGNALS).index("channel")


def uploader(uploads, trusts, tags_used=10):
    """Each upload had one candidate from the history and one from channels, and took the trusted one."""
    scores = np.eye(len(SIGNALS))[[HISTORY, CHANNEL]]
    one = LeastSquaresSums.of_upload(scores, np.array([HISTORY, CHANNEL]) == trusts)
    return Uploader(traits(tags_used), LeastSquaresSums(uploads, one.products * uploads))


def traits(tags_used):
    return np.array([tags_used, np.nan, np.nan, 0, np.nan])


def model_of(uploaders):
    products = sum(known.sums.products for known in uploaders.values())
    return Model(
        site=LeastSquaresSums(sum(k.sums.uploads for k in uploaders.values()), products), uploaders=uploaders
    )


def test_two_uploads_move_the_weights_a_little_and_fifty_a_lot():
    crowd = {f"u{n}": uploader(30, HISTORY) for n in range(100)}
    model = model_of(crowd | {"x few": uploader(2, CHANNEL), "x many": uploader(50, CHANNEL)})
    new, few, many = (model.weights(user, traits(10)).own[CHANNEL] for user in ("x new", "x few", "x many"))
    assert new < 0.05 < few < 0.2
    assert many > 0.7


def test_newcomer_starts_from_similar_users():
    crowd = {f"h{n}": uploader(20, HISTORY, 100) for n in range(40)} | {
        f"c{n}": uploader(20, CHANNEL, 5) for n in range(40)
    }
    weights = model_of(crowd).weights("new", traits(4))
    assert abs(weights.site[CHANNEL] - 0.5) < 0.02
    assert weights.own[CHANNEL] > 0.8
    assert weights.own_uploads == 0
