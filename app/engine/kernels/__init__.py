"""What compiled code is made of: structs, their lowering, the compiler and randomness."""

from app.engine.kernels.caching import CACHE
from app.engine.kernels.compiler import Kernel, inlined
from app.engine.kernels.lowering import call, counted_at, struct_at
from app.engine.kernels.randomness import below, bits_at, draw_bits, scaled, uniform
from app.engine.kernels.state import MatchState, Parent, Seat, State
from app.engine.kernels.structs import (
    Block,
    Floats,
    Ints,
    SharedFloats,
    SharedInts,
    Struct,
    fields_of,
    join,
    locate,
    pack,
)
