"""Requests generated from the OpenAPI spec, valid and invalid, get only replies that it describes."""

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.calls import publish, suggest
from tests.servers import ADMIN

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
TAKE_NO_INPUT = ("/healthz", "/readyz")


def stored_ids(api):
    """Generated ids name nothing, and would get no further than a 404."""
    publish(api, "v", "u", ["sourdough"], title="Rye bread")
    return {
        "/videos/": {"id": "v"},
        "/users/": {"user_id": "u"},
        "/suggestions/": {"id": suggest(api, "u")["id"]},
        "/admin/jobs/": {"id": api.post("/admin/retrain", headers=ADMIN).json()["id"]},
    }


def statuses_of(operation, mode, examples, ids):
    statuses = set()

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def check(case):
        for prefix, stored in ids.items():
            if operation.path.startswith(prefix):
                case.path_parameters.update(stored)
        statuses.add(case.call_and_validate(headers=ADMIN, checks=CHECKS).status_code)

    check()
    return statuses


def test_no_reply_is_a_server_error_or_outside_the_spec(api):
    statuses = set()
    for found in schemathesis.openapi.from_asgi("/openapi.json", api.app).get_all_operations():
        operation = found.ok()
        statuses |= statuses_of(operation, GenerationMode.POSITIVE, 10, stored_ids(api))
        if operation.path not in TAKE_NO_INPUT:
            statuses |= statuses_of(operation, GenerationMode.NEGATIVE, 5, {})
    assert statuses >= {200, 202, 204, 401, 404, 422}
