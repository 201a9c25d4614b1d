"""What calls take."""

from collections.abc import Mapping
from typing import Any

Definition = Mapping[str, Any]
Reference = str | Mapping[str, Any]
"""A stored name, or else a game's definition, or a strategy's `name` and `definition`."""

DEFAULT_GAME = "prisoners-dilemma"
