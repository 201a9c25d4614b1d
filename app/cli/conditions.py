"""The conditions of play, as `scripts/generate.py` has written them down."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

CONDITIONS: dict[str, dict[str, Any]] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
_TYPES = {"integer": int, "number": float, "boolean": bool, "string": str}


def _option(field: dict[str, Any]) -> Any:
    usual = "" if field["default"] is None else f"Left out, it is {field['default']}."
    option = Option(help=f"{field.get('description', '')} {usual}".strip())
    return Annotated[_TYPES[field["type"]] | None, option]


CONDITION_OPTIONS = {name: _option(field) for name, field in CONDITIONS.items()}
