"""Keeps the OpenAPI document within what the tools that read it understand."""

from typing import Any


def without_tuples(schema: Any) -> Any:
    """Describes a pair as an array of two, since schemathesis trips over `prefixItems`."""
    if isinstance(schema, list):
        return [without_tuples(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {key: without_tuples(part) for key, part in schema.items()}
    if members := schema.pop("prefixItems", None):
        alike = all(member == members[0] for member in members)
        schema["items"] = members[0] if alike else {"anyOf": members}
    return schema
