"""The stored form of large values.

A blob is a format number and then a zstd frame. In the frame, one line of JSON holds the value and
lists the arrays, whose little-endian bytes follow.
"""

from dataclasses import fields
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

from app.engine.results import Chunk, MatchFault, Scores
from app.engine.results.ledger import widened

FORMAT = b"\x02"
# The same, but that a ledger's accounts end before their gaps, and are called entries.
_FIRST_FORMAT = b"\x01"
# Short repeats in noisy play save next to nothing, and looking for them takes a third of the time.
_QUICK = zstandard.ZstdCompressionParameters.from_level(1, min_match=7, hash_log=10)
Arrays = dict[str, NDArray[Any]]


def encode(value: Any, arrays: Arrays | None = None) -> bytes:
    arrays = arrays or {}
    listed = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    head = to_json((value, listed)) + b"\n"
    parts = [
        np.frombuffer(head, np.uint8),
        *(array.ravel().view(np.uint8) for array in arrays.values()),
    ]
    frame = zstandard.ZstdCompressor(compression_params=_QUICK).compressobj(sum(map(len, parts)))
    return b"".join([FORMAT, *(frame.compress(part.data) for part in parts), frame.flush()])


def decode(blob: bytes) -> tuple[Any, Arrays]:
    if blob[:1] not in (_FIRST_FORMAT, FORMAT):
        raise ValueError(f"blob format {blob[0]} is from a later release")
    frame = zstandard.decompress(memoryview(blob)[1:])
    position = frame.index(b"\n") + 1
    value, listed = from_json(frame[:position])
    arrays = {}
    for name, dtype, shape in listed:
        arrays[name] = np.ndarray(shape, dtype, frame, position)
        position += arrays[name].nbytes
    return value, arrays


def encode_scores(scores: Scores) -> bytes:
    values = {field.name: getattr(scores, field.name) for field in fields(scores)}
    arrays = {
        name: values.pop(name) for name in list(values) if isinstance(values[name], np.ndarray)
    }
    return encode(values, arrays)


def decode_scores(blob: bytes) -> Scores:
    values, arrays = decode(blob)
    values["faults"] = [MatchFault(**fault) for fault in values["faults"]]
    if blob[:1] == _FIRST_FORMAT:
        starts = arrays.pop("entry_starts")
        arrays["ledger"], arrays["account_starts"] = widened(arrays["ledger"], starts)
    return Scores(**values | arrays)


def encode_chunk(chunk: Chunk) -> bytes:
    arrays = {
        name: _bit_planes(track) if track.dtype == np.uint16 else track
        for name, track in chunk.tracks.items()
    }
    return encode((chunk.start, chunk.stop), arrays)


def decode_chunk(blob: bytes) -> Chunk:
    (start, stop), arrays = decode(blob)
    tracks = {
        name: _from_bit_planes(array, stop - start) if array.ndim == 2 else array
        for name, array in arrays.items()
    }
    return Chunk(start, stop, tracks)


def _bit_planes(track: NDArray[np.uint16]) -> NDArray[np.uint8]:
    """As many bits a turn as the largest value needs: one, in a game of two actions."""
    bits = int(track.max()).bit_length()
    if bits <= 1:
        return np.packbits(track.astype(np.uint8))[None]
    return np.array([np.packbits(track & (1 << bit) != 0) for bit in range(bits)])


def _from_bit_planes(planes: NDArray[np.uint8], turns: int) -> NDArray[np.uint16]:
    track = np.unpackbits(planes[0], count=turns).astype(np.uint16)
    for bit in range(1, len(planes)):
        track |= np.unpackbits(planes[bit], count=turns) * np.uint16(1 << bit)
    return track
