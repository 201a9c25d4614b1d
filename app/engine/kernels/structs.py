"""Records that Python fills in and kernels read by field name.

`pack` lays a `Struct` out as a block of 64-bit words. The block refers to its own parts by
distance, so a plain copy of it is a fresh, independent state. Inside a kernel a `Struct` is a
pointer to such a block, and its fields read and assign as they do in Python.
"""

import dataclasses
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Self, TypeVar, cast, dataclass_transform, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Shorts = NDArray[np.uint16]
# A shared array is not copied into the block, which has its address and keeps it alive.
SharedInts = Annotated[Ints, "shared"]
SharedFloats = Annotated[Floats, "shared"]
SharedShorts = Annotated[Shorts, "shared"]


class Block(np.ndarray[tuple[int], np.dtype[np.int64]]):
    """Packed words, which keep alive every array whose address is among them.

    So does a copy or a slice of a block. Use `join` to lay several end to end.
    """

    held: tuple[NDArray[Any], ...]

    def __array_finalize__(self, source: NDArray[Any] | None) -> None:
        self.held = getattr(source, "held", ())


def join(parts: Sequence[Ints], shared: Sequence[NDArray[Any]] = ()) -> Block:
    """Words end to end. They keep alive the `shared` arrays, and all that their parts do."""
    block = np.concatenate([np.empty(0, np.int64), *parts]).view(Block)
    block.held = (*shared, *(each for part in parts for each in getattr(part, "held", ())))
    return block


@dataclass_transform(kw_only_default=True)
class StructClass(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> type:
        struct: Any = super().__new__(cls, name, bases, body)
        dataclasses.dataclass(struct, kw_only=True, eq=False)
        return cast(type, struct)


class Struct(metaclass=StructClass):
    """Fields are `int`, `float`, `bool`, flat arrays or structs. A subclass extends the layout."""

    def shared_bytes(self) -> int:
        fields = fields_of(type(self)).items()
        return sum(getattr(self, name).nbytes for name, field in fields if field.form == "shared")

    def as_in(self, block: Ints) -> Self:
        """This struct with the values that a kernel has since left in a copy of its block."""
        values: dict[str, Any] = {}
        for name, field in fields_of(type(self)).items():
            word = block[field.word]
            if field.form == "number":
                values[name] = field.type(word.view(np.float64) if field.type is float else word)
            elif field.form == "array":
                values[name] = block[word : word + block[field.word + 1]].view(field.type).copy()
            elif field.form == "struct":
                values[name] = getattr(self, name).as_in(block[word:])
        return dataclasses.replace(self, **values)


S = TypeVar("S", bound=Struct)


@dataclasses.dataclass(frozen=True)
class Field:
    """A number takes one word. The rest take two: a distance or an address, then a length."""

    word: int
    form: str
    type: Any


@cache
def fields_of(struct: type[Struct]) -> dict[str, Field]:
    fields, word = {}, 0
    for field in dataclasses.fields(struct):
        hint: Any = field.type
        if hint in (int, float, bool):
            form = "number"
        elif isinstance(hint, StructClass):
            form = "struct"
        elif get_origin(hint) is Annotated:
            form, hint = "shared", _element(get_args(hint)[0])
        else:
            form, hint = "array", _element(hint)
        fields[field.name] = Field(word, form, hint)
        word += 1 if form == "number" else 2
    return fields


def _element(array_hint: Any) -> Any:
    last = get_args(array_hint)[-1]
    return (get_args(last) or [last])[0]


def pack(struct: Struct) -> Block:
    """The block of a struct. An array or struct that several fields hold is laid out once."""
    parts: list[Ints] = []
    shared: list[NDArray[Any]] = []
    _place(struct, parts, shared, {})
    return join(parts, shared)


def _place(part: Any, parts: list[Ints], shared: list[NDArray[Any]], starts: dict[int, int]) -> int:
    if id(part) in starts:
        return starts[id(part)]
    start = starts[id(part)] = sum(map(len, parts))
    if not isinstance(part, Struct):
        parts.append(part.view(np.int64))
        return start
    fields = fields_of(type(part))
    words = np.zeros(sum(1 if field.form == "number" else 2 for field in fields.values()), np.int64)
    parts.append(words)
    for name, field in fields.items():
        value, word = getattr(part, name), field.word
        if field.form == "number":
            (words.view(np.float64) if field.type is float else words)[word] = value
        elif field.form == "struct":
            words[word] = _place(value, parts, shared, starts) - start
        elif value.dtype != field.type or value.ndim != 1 or not value.flags.c_contiguous:
            raise TypeError(f"{type(part).__name__}.{name} must be a flat {field.type} array")
        elif field.form == "shared":
            words[word], words[word + 1] = value.ctypes.data, len(value)
            shared.append(value)
        else:
            words[word], words[word + 1] = _place(value, parts, shared, starts) - start, len(value)
    return start


def locate(block: Ints, struct: type[Struct], *path: str) -> int:
    """The index in a block of the word where a field, or a field of a field, begins."""
    start = 0
    for name in path:
        field = fields_of(struct)[name]
        start += field.word if field.form == "number" else int(block[start + field.word])
        struct = field.type
    return start


def pack_many(struct: type[Struct], count: int, **columns: Any) -> Ints:
    """The blocks, end to end, of many structs whose fields are all integers."""
    blocks = np.zeros((count, len(fields_of(struct))), np.int64)
    for name, values in columns.items():
        blocks[:, fields_of(struct)[name].word] = values
    return blocks.ravel()
