"""Requests generated from the OpenAPI spec, valid and invalid, get only replies that it describes."""

import jsonschema_rs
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
        "/admin/catalogue/videos/": {"id": "v"},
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


def examples_of(content, spec):
    schema = content["schema"]
    named = spec["components"]["schemas"].get(schema.get("$ref", "").rpartition("/")[2], {})
    return [content["example"]] if "example" in content else (named | schema).get("examples", [])


def test_every_request_body_and_main_reply_has_an_example_that_fits_its_schema(api):
    spec, checked = api.get("/openapi.json").json(), 0
    for path, operation in (
        (path, one) for path, methods in spec["paths"].items() for one in methods.values()
    ):
        replies = (reply for status, reply in operation["responses"].items() if status.startswith("2"))
        for body in (operation.get("requestBody", {}), *replies):
            for kind in body.get("content", {}).keys() & {"application/json", "multipart/form-data"}:
                content = body["content"][kind]
                examples = examples_of(content, spec)
                assert examples, path
                jsonschema_rs.validate(content["schema"] | {"components": spec["components"]}, examples[0])
                checked += 1
    assert checked > 25
