"""Changes to the interpreter's binary that make it deterministic.

They fit the one release of componentize-py that is pinned, and the build fails if they do not.
"""

from typing import NamedTuple

# Each platform's wheel has its own runtime, which comes before CPython in memory and so moves it.
# This is past CPython's static objects in all of them, and before the heap.
_STATIC_BOUND = 4_250_000

# CPython draws its hash secret while componentize-py starts it, before any of our code runs. This
# library runs earlier still, and marks the secret as drawn, which leaves it zero as
# PYTHONHASHSEED=0 does. The linker tells it where the secret is. CPython is the same in every
# wheel: `_Py_HashSecret_Initialized` is 40 bytes further, and its static data ends after 10,472.
SECRET_LIBRARY_NAME = "secret.cpython-314-wasm32-wasi.so"
SECRET_LIBRARY = f"""
(module
  (@dylink.0 (mem-info (memory 0 0)) (needed "libpython3.14.so"))
  (import "env" "memory" (memory 1))
  (import "GOT.mem" "_Py_HashSecret" (global $secret (mut i32)))
  (import "GOT.mem" "__heap_base" (global $heap (mut i32)))
  (func $static_bound_does_not_fit unreachable)
  (func (export "__wasm_call_ctors")
    (i32.store8 offset=40 (global.get $secret) (i32.const 1))
    (if (i32.or
          (i32.gt_u (i32.add (global.get $secret) (i32.const 10472)) (i32.const {_STATIC_BOUND}))
          (i32.lt_u (global.get $heap) (i32.const {_STATIC_BOUND})))
      (then (call $static_bound_does_not_fit)))))
"""


def _leb128(number: int) -> str:
    """In four bytes of seven bits, the lowest first. The eighth bit says that more follow."""
    return bytes(number >> 7 * place & 0x7F | (place < 3) << 7 for place in range(4)).hex()


class _Patch(NamedTuple):
    before: bytes
    after: bytes
    places: int


_PATCHES = (
    # An address depends on what other matches have allocated, so a repr shows it as 0x0.
    _Patch(b"for function %U at %p\0", b"for function %U at 0\0\0", 1),
    # For the same reason the default hash, `rotate(address)`, becomes
    # `rotate(address) * (address < _STATIC_BOUND)`: zero for all but the static objects.
    _Patch(
        bytes.fromhex("2000 411c 77 2200 417e 2000 417e 49 1b"),
        bytes.fromhex(f"2000 411c 77 2000 41{_leb128(_STATIC_BOUND)} 49 6c 01"),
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
