"""Leaves the saved heap without gaps.

The gaps differ from one build to the next. Filled, they give no match extra memory, and a
match's objects lie together, so that an instance copies fewer pages of the saved memory.
"""

import gc

_PAGE_BYTES = 2**16
_SIZES = (2**16, 2**12, 2**9, 2**7, 2**5, 2)
_filling: list[object] = [None] * 200_000


def settle() -> None:
    end = max(map(id, gc.get_objects())) + _PAGE_BYTES
    gc.collect()
    used = 0
    for size in _SIZES:
        while id(piece := bytes(size)) < end:
            _filling[used] = piece
            used += 1
    while id(small := object()) < end:
        _filling[used] = small
        used += 1
    gc.freeze()
