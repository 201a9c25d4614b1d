"""Keeps the OpenAPI document within version 3.1, and within what the tools that read it know."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

Node = dict[str, Any]


def portable(original: Node) -> Node:
    document = deepcopy(original)
    for node in list(_nodes(document)):
        _describe_stream_as_text(node)
        _describe_pair_as_array(node)
        _give_nulls_a_type(node)
        _require_discriminator(node, document["components"]["schemas"])
    return document


def _nodes(part: object) -> Iterator[Node]:
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    if isinstance(part, list):
        for child in part:
            yield from _nodes(child)


def _name(reference: Node) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _describe_stream_as_text(response: Node) -> None:
    """FastAPI describes each event with `itemSchema`, which only OpenAPI 3.2 has."""
    stream = response.get("content", {}).get("text/event-stream", {})
    if event := stream.pop("itemSchema", None):
        stream |= {"schema": {"type": "string"}, "x-itemSchema": event}
        # Swagger UI shows no extension.
        if body := event["properties"]["data"].get("contentSchema"):
            response["description"] = f"Events, each with a `{_name(body)}` as JSON in its `data`."


def _describe_pair_as_array(schema: Node) -> None:
    """schemathesis trips over `prefixItems`."""
    if members := schema.pop("prefixItems", None):
        alike = all(member == members[0] for member in members)
        schema["items"] = members[0] if alike else {"anyOf": members}


def _give_nulls_a_type(schema: Node) -> None:
    """openapi-generator's Python has no type for an array that holds only nulls."""
    if schema.get("items") == {"type": "null"}:
        schema["items"] = {"type": ["string", "null"], "const": None}


def _require_discriminator(union: Node, schemas: Node) -> None:
    """A model has a default for its `kind`, but a union is refused without one."""
    if tag := union.get("discriminator", {}).get("propertyName"):
        for member in union["oneOf"]:
            required = schemas[_name(member)].setdefault("required", [])
            if tag not in required:
                required.append(tag)
