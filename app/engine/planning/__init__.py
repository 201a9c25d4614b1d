"""From a setup to tiles of work. Every refusal comes from here."""

from app.engine.planning.conditions import DEFAULT_TURNS, Conditions
from app.engine.planning.kinds import KINDS, Definition, Named
from app.engine.planning.luck import program_seed, seat_keys
from app.engine.planning.resolve import Names, Resolver
from app.engine.planning.schedule import Schedule
from app.engine.planning.setup import (
    ENGINE_VERSION,
    FailureAction,
    NamePair,
    Seed,
    Setup,
    WorkLimit,
    seed_or_drawn,
)
from app.engine.planning.tiling import Tile, area, check_size, tiles, wave_bytes
