"""Calls to the language model: each input once, within the site's limits, and counted for the operator."""

import time
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import Connection

from app.extractors.language_model.answer import tags_of
from app.extractors.language_model.extractor import LanguageModel
from app.extractors.language_model.failures import FAILURES, CallFailed, Outcome
from app.language.tags import distinct
from app.runtime.settings import Settings
from app.storage import extractions, metrics, writing
from app.storage import language_model_calls as calls
from app.storage.language_model_calls import Call
from app.storage.metrics import MetricKey
from app.storage.site import Site, new_id

_POLL_SECONDS = 0.25
_JUDGED_VIDEOS = 500


class Usage(NamedTuple):
    enabled: bool
    model: str
    calls: int
    failures: int
    outcomes: dict[Outcome, int]
    videos: int
    named: int
    taken: int


def _check_room(connection: Connection, settings: Settings, user_id: str, began: float) -> None:
    if writing.erased_since(connection, user_id, began):
        raise CallFailed(Outcome.LIMITED, "The user has been erased.")
    if calls.is_paused(connection):
        raise CallFailed(Outcome.PAUSED, "The service has asked for a pause.")
    if calls.in_last_hour(connection, user_id) >= settings.llm_user_calls:
        raise CallFailed(Outcome.LIMITED, "This user has reached REELTAG_LLM_USER_CALLS for this hour.")
    if calls.in_last_hour(connection) >= settings.llm_site_calls:
        raise CallFailed(Outcome.LIMITED, "The site has reached REELTAG_LLM_SITE_CALLS for this hour.")


def _begin(site: Site, user_id: str, began: float, digest: str) -> Call:
    """A new call, or an equal one that has its answer. An equal one that is under way is waited for."""
    while True:
        with site.database.write_alone() as connection:
            equal = calls.latest(connection, user_id, digest)
            if equal and equal.answer is not None:
                return equal
            if not equal or time.time() - equal.at > site.settings.llm_timeout_seconds:
                _check_room(connection, site.settings, user_id, began)
                calls.add(connection, new := Call(new_id(), user_id, time.time(), digest))
                return new
        time.sleep(_POLL_SECONDS)


def _make(site: Site, call: Call, ask: Callable[[], bytes]) -> bytes:
    try:
        answer = ask()
    except CallFailed as failure:
        with site.database.write() as connection:
            paused_until = time.time() + failure.pause if failure.pause else None
            calls.change(connection, call, digest=None, paused_until=paused_until)
        raise
    with site.database.write() as connection:
        calls.change(connection, call, answer=answer)
    return answer


def limited(site: Site, user_id: str, began: float, digest: str, ask: Callable[[], bytes]) -> bytes:
    """What `ask` gives, or gave this user for the same `digest`. The form was read when it `began`."""
    try:
        call = _begin(site, user_id, began, digest)
        answer = call.answer or _make(site, call, ask)
    except CallFailed as failure:
        site.meter.count("language_model_requests", failure.outcome)
        raise
    site.meter.count("language_model_requests", Outcome.REUSED if call.answer else Outcome.ANSWERED)
    return answer


def usage(site: Site) -> Usage:
    """The calls ever made, and how the model did on the latest videos that it was asked about."""
    with site.database.read() as connection:
        totals = metrics.totals(connection)
        published = extractions.with_published_tags(connection, LanguageModel.name, _JUDGED_VIDEOS)
    outcomes = {one: int(totals.get(MetricKey("language_model_requests", one), 0)) for one in Outcome}
    failures = sum(outcomes[one] for one in FAILURES)
    answers = [(LanguageModel.loads(data), tags) for data, tags in published]
    return Usage(
        enabled=LanguageModel.is_enabled(site.settings),
        model=site.settings.llm_model,
        calls=outcomes[Outcome.ANSWERED] + failures,
        failures=failures,
        outcomes=outcomes,
        videos=len(answers),
        named=sum(len(answer) for answer, _ in answers),
        taken=sum(len(distinct(tags_of(answer, tags)).keys() & distinct(tags)) for answer, tags in answers),
    )
