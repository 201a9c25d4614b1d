"""The client's light types, held to the server's OpenAPI document."""

from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from app.client import analysis_answers, answers, contest_answers, requests

ANSWERS = {
    name: value
    for module in (answers, analysis_answers, contest_answers)
    for name, value in vars(module).items()
    if is_typeddict(value)
}
PLAIN = {"string": str, "integer": int, "number": float, "boolean": bool, "null": NoneType}


@pytest.fixture(scope="module")
def document(sqlite_server):
    with sqlite_server.api() as api:
        return api.read("/openapi.json")


def of_schema(schema):
    """The set of a value's alternatives."""
    if "$ref" in schema:
        return frozenset([ANSWERS[schema["$ref"].rpartition("/")[2]]])
    if "anyOf" in schema:
        return frozenset().union(*map(of_schema, schema["anyOf"]))
    if "enum" in schema:
        return frozenset(schema["enum"])
    if schema["type"] == "array":
        return frozenset([(list, of_schema(schema["items"]))])
    if schema["type"] == "object":
        values = schema["additionalProperties"]
        return frozenset([(dict, frozenset([Any]) if values is True else of_schema(values))])
    return frozenset([PLAIN[schema["type"]]])


def of_hint(hint):
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return frozenset().union(*map(of_hint, arguments))
    if origin is Literal:
        return frozenset(arguments)
    if origin in (list, dict):
        return frozenset([(origin, of_hint(arguments[-1]))])
    return frozenset([NoneType if hint is None else hint])


@pytest.mark.parametrize("name", ANSWERS)
def test_an_answer_has_the_servers_fields_and_types(document, name):
    fields = document["components"]["schemas"][name]["properties"]
    served = {field: of_schema(schema) for field, schema in fields.items() if field != "next"}
    assert {field: of_hint(hint) for field, hint in get_type_hints(ANSWERS[name]).items()} == served


@pytest.mark.parametrize(
    ("settings", "schema", "positional"),
    [
        (requests.TournamentSettings, "NewTournament", {"players"}),
        (requests.ContestSettings, "NewContest", {"name"}),
        (requests.Terms, "Terms", set()),
    ],
)
def test_a_request_has_the_servers_fields(document, settings, schema, positional):
    schemas = document["components"]["schemas"]
    # One that is also an answer may be listed twice, with suffixes.
    served = (schemas.get(schema) or schemas[f"{schema}-Input"])["properties"]
    assert set(get_type_hints(settings)) | positional == set(served)


def test_csv_options_are_the_servers(document):
    served = document["paths"]["/v1/imports/csv"]["post"]["parameters"]
    assert set(get_type_hints(requests.CsvOptions)) == {option["name"] for option in served}
