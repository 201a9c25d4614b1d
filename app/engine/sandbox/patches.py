"""Changes to the interpreter's binary that make it deterministic.

They fit the one release of componentize-py that is pinned, and the build fails if they do not.
"""

from typing import NamedTuple

# CPython draws its hash secret while componentize-py starts it, before any of our code runs. A
# library that is nothing but one byte of data is linked in first, and marks the secret as
# drawn, which leaves it zero as PYTHONHASHSEED=0 does. The address is that of
# `_Py_HashSecret_Initialized`, and moves if the library's name or the WIT world changes.
SECRET_LIBRARY_NAME = "secret.cpython-314-wasm32-wasi.so"
SECRET_LIBRARY = """
(module
  (@dylink.0 (mem-info (memory 0 0)) (needed "libpython3.14.so"))
  (import "env" "memory" (memory 1))
  (data (i32.const 4228768) "\\01"))
"""


class _Patch(NamedTuple):
    before: bytes
    after: bytes
    places: int


_PATCHES = (
    # An address depends on what other matches have allocated, so a repr shows it as 0x0.
    _Patch(b"for function %U at %p\0", b"for function %U at 0\0\0", 1),
    # For the same reason the default hash, `rotate(address)`, becomes
    # `rotate(address) * (address < 4_250_000)`: zero for all but the interpreter's static objects.
    _Patch(
        bytes.fromhex("2000 411c 77 2200 417e 2000 417e 49 1b"),
        bytes.fromhex("2000 411c 77 2000 4190b38302 49 6c 01"),
        3,
    ),
    # At the memory limit `sbrk` traps instead of returning -1, as a MemoryError could be caught.
    _Patch(
        bytes.fromhex("4000 2200 417f 47 0d00 238380808000 4130 360200 417f 0f"),
        bytes.fromhex("4000 2200 417f 47 0d00 238380808000 4130 360200 0001 01"),
        1,
    ),
)


def patch(component: bytes) -> bytes:
    for before, after, places in _PATCHES:
        if component.count(before) != places:
            raise RuntimeError(f"the sandbox patch {before!r} does not fit this componentize-py")
        component = component.replace(before, after)
    return component
