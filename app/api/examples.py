"""What /docs shows of requests and replies. FastAPI drops nulls from the spec, so no example has one."""

from typing import Any

from pydantic import ConfigDict


def sent(example: dict[str, Any]) -> ConfigDict:
    """For the `model_config` of a request's body."""
    return ConfigDict(json_schema_extra={"examples": [example]})


def form(schema: dict[str, Any]) -> dict[str, Any]:
    """Spreads a form's example over its fields. "Try it out" sends the word "string" for any without one."""
    example, fields = schema["examples"][0], {}
    for name, field in schema["properties"].items():
        blank = field.get("default") or ([] if field.get("type") == "array" else "")
        fields[name] = field | {"examples": [example.get(name, blank)]}
    repeated = {name: {"explode": True} for name, value in example.items() if isinstance(value, list)}
    return {"schema": schema | {"properties": fields}, "encoding": repeated}


def replying(example: object, status: int = 200) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    return {status: {"content": {"application/json": {"example": example}}}}


_ID = "3f2a9c4e7b1d4a60a5c8e2f19d7b6c03"
_TIME = "2026-03-14T09:26:53Z"
_WEIGHTS = {"history": 0.41, "title": 0.33, "channel": 0.08}

SUGGESTION = {
    "id": _ID,
    "tags": [
        {
            "tag": "sourdough",
            "score": 0.62,
            "reasons": ["in the picture, seen at 0:42", "said at 0:40"],
            "keyframe": 3,
            "excerpt": "feed the sourdough",
        }
    ],
    "categories": [{"name": "baking", "score": 0.84}],
    "degraded": [],
    "pending": [],
}
PUBLICATION = {"id": "v1", "status": "created", "suggestion": "attached"}
ACCEPTED = {"id": _ID}
VIDEO = {
    "id": "v1",
    "user_id": "u1",
    "tags": ["sourdough", "rye"],
    "published_at": _TIME,
    "updated_at": _TIME,
    "title": "Rye bread",
    "visibility": "public",
    "keyframes": [4.0, 42.5, 97.0],
    "media": "ready",
}
VIDEO_PAGE = {"videos": [VIDEO], "next": "v1"}

TOKEN = {"token": "WyJ1MSIsMTc3MzQ4MDQxM10.signature", "expires_in": 3600}
COMPLETIONS = {"tags": [{"tag": "sourdough", "videos": 7, "own": True}]}
DISMISSED = {"tags": ["vlog"]}
SUBSCRIPTIONS = {"channels": ["u2", "u3"]}
_PREFERENCES = {"subscriptions": ["u2", "u3"], "dismissed": ["vlog"], "pinned": ["rye"], "weights": _WEIGHTS}
PROFILE = _PREFERENCES | {
    "user_id": "u1",
    "videos": 10,
    "top_tags": COMPLETIONS["tags"],
    "recent_tags": ["sourdough", "rye"],
    "drivers": [
        {"source": "Tags used before", "share": 0.64, "signals": ["history", "recent"]},
        {"source": "The title", "share": 0.35, "signals": ["title"]},
    ],
    "weights_basis": {"own_uploads": 9, "similar_users_weights": _WEIGHTS, "site_weights": _WEIGHTS},
    "acceptance_rate": 0.4,
}
USER_EXPORT = _PREFERENCES | {
    "user_id": "u1",
    "videos": [{"id": "v1", "tags": ["rye"], "keyframes": [{"seconds": 4.0, "jpeg": "/9j/4AAQ…"}]}],
    "feedback": [{"video_id": "v1", "at": 1773480413.0, "shown": ["rye", "wheat"], "taken": ["rye"]}],
    "suggestions": [{"id": _ID, "request": {"user_id": "u1", "title": "Rye bread"}, "shown": ["rye"]}],
}

CATALOGUE = {"waiting": 48, "accepted": 10, "skipped": 2, "undelivered": 3, "threshold": 0.2}
_WAITING = {
    "id": "v1",
    "user_id": "u1",
    "title": "Rye bread",
    "description": "",
    "tags": [],
    "keyframes": [4.0],
}
WAITING_PAGE = {"videos": [_WAITING | {"proposed": [{"tag": "rye bread", "score": 0.62}]}], "next": "v1"}
ACCEPTED_PAGE = {"videos": [{"id": "v1", "user_id": "u1", "tags": ["rye bread"]}], "next": "v1"}

_CATEGORY = {
    "name": "water sports",
    "tags": ["kayaking", "rowing", "sailing", "surfing", "swimming"],
    "disagreement": 0.09,
}
CATEGORIES = {"categories": [_CATEGORY]}
CATEGORY_VIDEOS = _CATEGORY | {
    "videos": [{"id": "v7", "user_id": "u2", "title": "Regatta", "score": 0.93, "keyframes": [3.0, 61.5]}]
}

_REPORT = {"videos": 1200, "fitted": 1029, "checked": 171}
QUEUED_JOB = {"id": _ID, "kind": "retrain", "status": "queued", "created_at": _TIME, "attempts": 0}
DONE_JOB = QUEUED_JOB | {"status": "done", "attempts": 1, "result": _REPORT | {"version": 1}}
LANGUAGE_MODEL = {
    "enabled": True,
    "model": "qwen3:8b",
    "calls": 52,
    "failures": 2,
    "outcomes": {"answered": 50, "timed-out": 2, "reused": 9},
    "videos": 20,
    "named": 190,
    "taken": 61,
}
OVERVIEW = {
    "size": {"videos": 1200, "with_keyframes": 950, "uploaders": 85},
    "workers": 1,
    "busiest_uploaders": ["u1", "u2"],
    "acceptance": [{"day": "2026-03-14", "videos": 12, "shown": 140, "taken": 56}],
    "retraining": DONE_JOB,
    "setup": {"connected": True, "trained": True, "retrain": "auto", "least_videos_to_train": 50},
    "components": [{"name": "Sound", "purpose": "Listens to a few seconds.", "enabled": True}],
}
UPLOADERS = {"uploaders": [{"user_id": "u1", "videos": 10}]}
MODELS = {
    "models": [
        {"version": 1, "created_at": _TIME, "active": True, "report": _REPORT},
        {"version": 0, "created_at": "1970-01-01T00:00:00Z", "active": False, "report": {}},
    ],
    "held": False,
}
TAG_LIST = {"tags": ["spoiler"]}
ALIVE = {"status": "ok"}
READY = ALIVE | {"workers": 1}
