"""An exponential that vectorises, and that rounds alike on every processor, as libm's does not."""

import math

import numpy as np

from app.engine.kernels import inlined

_LN_2 = math.log(2)
_SERIES = tuple(_LN_2**power / math.factorial(power) for power in range(12))
# Adding this rounds a number to a whole one, and leaves that, with a float's bias, in the low bits.
_ROUNDER = 1.5 * 2**52 + 1023
# Far below any chance that can be drawn, and far enough above the slow, subnormal numbers.
_FADED = 400.0


@inlined
def decay(x: float) -> float:
    """exp(−x) for x ≥ 0, to 13 digits. It is exactly 1 at 0, and exactly 0 from 400 on."""
    power = x * (-1 / _LN_2)
    rounded = power + _ROUNDER
    r, c = power - (rounded - _ROUNDER), _SERIES
    r2 = r * r
    r4 = r2 * r2
    # Estrin's scheme: three short chains of operations run side by side.
    low = (c[0] + c[1] * r) + (c[2] + c[3] * r) * r2
    middle = (c[4] + c[5] * r) + (c[6] + c[7] * r) * r2
    high = (c[8] + c[9] * r) + (c[10] + c[11] * r) * r2
    scale = np.int64(np.float64(rounded).view(np.int64) << 52).view(np.float64)
    value: float = ((low + middle * r4) + high * (r4 * r4)) * scale
    return value if x < _FADED else 0.0
