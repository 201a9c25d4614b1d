"""Definitions as people read them, on a page or in a terminal."""

import json
from typing import Any

LONGEST_DEFINITION, LINE = 20_000, 76


def outline(value: Any, indent: str = "", longest: int | None = LONGEST_DEFINITION) -> str:
    """JSON in which whatever fits on a line stays on one."""
    flat = json.dumps(value, ensure_ascii=False)
    if longest and len(flat) > longest:
        return f"{flat[:longest]} …"
    if len(indent + flat) <= LINE or not isinstance(value, dict | list):
        return flat
    inner = f"{indent}  "
    if isinstance(value, dict):
        lines = [f"{outline(key)}: {outline(item, inner, None)}" for key, item in value.items()]
    elif any(isinstance(item, dict | list) for item in value):
        lines = [outline(item, inner, None) for item in value]
    else:
        return flat
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{flat[-1]}"
