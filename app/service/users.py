"""One user's profile, preferences and data."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from app.cache.corpus import CorpusCache
from app.corpus.view import View
from app.errors import InvalidInput, TooLarge
from app.extractors.results import Extraction
from app.fusion.similar_users import standing_traits
from app.language.tags import distinct, fold
from app.service import drivers, reviews
from app.service.drivers import Driver
from app.signals.history import recent
from app.signals.query import Query
from app.signals.registry import SIGNALS
from app.storage import assets, extractions, suggestions, users, videos
from app.storage.site import Site
from app.storage.users import Preference

MOST_PREFERENCES = {"pinned": 50, "dismissed": 5_000}


@dataclass(frozen=True)
class Counted:
    tag: str
    videos: int
    own: bool = True


@dataclass(frozen=True)
class WeightsBasis:
    """What a user's weights rest on: their own uploads, and the weights that they start from."""

    own_uploads: int
    similar_users_weights: dict[str, float]
    site_weights: dict[str, float]


@dataclass(frozen=True)
class Profile:
    user_id: str
    videos: int
    top_tags: list[Counted]
    recent_tags: list[str]
    subscriptions: Sequence[str]
    drivers: list[Driver]
    weights: dict[str, float]
    weights_basis: WeightsBasis
    dismissed: list[str]
    pinned: list[str]
    acceptance_rate: float | None


def spelled(view: View, tags: Sequence[str]) -> list[str]:
    return [spelling or tag for tag, spelling in zip(tags, view.spelled(tags), strict=True)]


def profile(corpus_cache: CorpusCache, user_id: str) -> Profile:
    with corpus_cache.site.database.read() as connection:
        preferences = users.preferences_of(connection, user_id)
        acceptance = users.acceptance(connection, user_id)
    with corpus_cache.current() as cached:
        view = View(cached.corpus, user_id)
        dismissed, pinned = preferences.merged(view.merges)
        query = Query(view)
        tags, uses, _ = view.own_tags
        best = view.own_tags.best(20)
        top = zip(spelled(view, view.lexicon.names(tags[best])), uses[best].astype(int).tolist(), strict=True)
        weights = cached.model.weights(user_id, standing_traits(query))
        uploads, recent_tags = len(view.own), spelled(view, recent(query).tags[:20])
        subscriptions = view.subscriptions
    own, similar, site = (dict(zip(SIGNALS, values.round(4).tolist(), strict=True)) for values in weights[:3])
    return Profile(
        user_id,
        uploads,
        [Counted(*entry) for entry in top],
        recent_tags,
        subscriptions,
        drivers.of_user(corpus_cache, user_id, weights.own),
        own,
        WeightsBasis(weights.own_uploads, similar, site),
        list(dismissed.values()),
        list(pinned.values()),
        acceptance.rate,
    )


def dismissed_tags(site: Site, user_id: str) -> list[str]:
    with site.database.read() as connection:
        return list(users.preferences_of(connection, user_id).dismissed.values())


def prefer(site: Site, user_id: str, kind: Preference, tag: str) -> None:
    if not fold(tag):
        raise InvalidInput("The tag is empty. Send more than spaces and `#`.")
    with site.database.write() as connection:
        users.unprefer(connection, user_id, "pinned" if kind == "dismissed" else "dismissed", [fold(tag)])
        users.prefer(connection, user_id, kind, distinct([tag]))
        if len(getattr(users.preferences_of(connection, user_id), kind)) > MOST_PREFERENCES[kind]:
            raise TooLarge(f"A user can have {MOST_PREFERENCES[kind]:,} {kind} tags. Remove one first.")


def unprefer(site: Site, user_id: str, kind: Preference, tag: str) -> None:
    with site.database.write() as connection:
        users.unprefer(connection, user_id, kind, [fold(tag)])


def subscribe(site: Site, user_id: str, channel_ids: Sequence[str]) -> None:
    with site.database.revise() as connection:
        users.replace_subscriptions(connection, user_id, channel_ids)


def _drop_withdrawn(corpus_cache: CorpusCache, user_id: str, records: Sequence[dict[str, Any]]) -> None:
    """Of the tags once shown, keep those that the user may still see: others' videos may have gone since."""
    with corpus_cache.current() as cached:
        shown = list({tag for record in records for tag in record["shown"]})
        kept = View(cached.corpus, user_id).visible(shown)
    for record in records:
        record["shown"] = [tag for tag in record["shown"] if tag in kept]


def _exported(found: Extraction) -> dict[str, Any]:
    try:
        return {"model": found.model, "result": from_json(found.data or b"null")}
    except ValueError:
        return {"model": found.model, "base64": b64encode(found.data).decode()}


def export(corpus_cache: CorpusCache, user_id: str) -> dict[str, Any]:
    """All that is held on a user. Keyframes are JPEG in base64."""
    known = profile(corpus_cache, user_id)
    with corpus_cache.site.database.read() as connection:
        stored = list(videos.page(connection, user_id, "", None))
        asked = suggestions.of_user(connection, user_id)
        dismissed, pinned = users.preferences_of(connection, user_id)
        held = assets.find(
            connection, [*(video.asset_id for video in stored), *(one["asset_id"] for one in asked)]
        )

        def extracted(asset_id: str | None, **holder: str) -> dict[str, Any]:
            frames = assets.keyframes_of(connection, held[asset_id]) if asset_id in held else []
            return {
                "keyframes": [{"seconds": f.seconds, "jpeg": b64encode(f.jpeg).decode()} for f in frames],
                "extractions": {
                    one.extractor: _exported(one) for one in extractions.load(connection, asset_id, **holder)
                },
            }

        held_on_user: dict[str, Any] = {
            "user_id": user_id,
            "videos": [
                v.record().model_dump(mode="json", exclude_none=True) | extracted(v.asset_id, video=v.id)
                for v in stored
            ],
            "subscriptions": known.subscriptions,
            "dismissed": list(dismissed.values()),
            "pinned": list(pinned.values()),
            "weights": known.weights,
            "feedback": users.feedback_of(connection, user_id),
            "suggestions": [extracted(one.pop("asset_id"), suggestion=one["id"]) | one for one in asked],
        }
    _drop_withdrawn(corpus_cache, user_id, [*held_on_user["feedback"], *held_on_user["suggestions"]])
    return held_on_user | {"reviews": list(reviews.export(corpus_cache, [video.id for video in stored]))}
