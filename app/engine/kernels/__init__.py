"""What compiled code is made of: structs, their lowering, the compiler and randomness."""

from app.engine.kernels.compiler import CACHE_FOLDER, Kernel, inlined
from app.engine.kernels.lowering import call, counted_at, struct_at
from app.engine.kernels.randomness import (
    BITS,
    below,
    bits_at,
    derive,
    draw_bits,
    key_of,
    other_action,
    scaled,
    uniform,
    unit,
)
from app.engine.kernels.state import MatchState, Parent, Seat, State
from app.engine.kernels.structs import (
    Block,
    Floats,
    Ints,
    SharedFloats,
    SharedInts,
    SharedShorts,
    Shorts,
    Struct,
    fields_of,
    join,
    locate,
    pack,
    pack_many,
)
