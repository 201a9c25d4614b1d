"""The document is one that validators and generators of clients accept."""

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from app.engine.planning import KINDS


@pytest.fixture(scope="module")
def document(sqlite_server):
    with sqlite_server.api() as api:
        return api.read("/openapi.json")


def test_it_is_valid(document):
    assert document["openapi"].startswith("3.1.")
    assert [error.message for error in OpenAPIV31SpecValidator(document).iter_errors()] == []


def test_a_streams_events_are_described(document):
    response = document["paths"]["/v1/tournaments/{id}/events"]["get"]["responses"]["200"]
    data = response["content"]["text/event-stream"]["x-itemSchema"]["properties"]["data"]
    assert data["contentSchema"] == {"$ref": "#/components/schemas/Tournament"}
    assert "`Tournament`" in response["description"]


def test_every_definition_must_name_its_kind(document):
    schemas = document["components"]["schemas"]
    assert [
        kind for kind in KINDS.values() if "kind" not in schemas[kind.__name__]["required"]
    ] == []
