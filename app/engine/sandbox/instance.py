"""One running interpreter, and the calls into it. Nothing that it says is trusted."""

import atexit
import ctypes
import json
import threading
from bisect import bisect_left
from typing import Any

import wasmtime
from pydantic import BaseModel, Field, ValidationError
from wasmtime import _bindings as bindings
from wasmtime import _ffi as ffi
from wasmtime.component import Linker

from app.engine.sandbox import stacks
from app.engine.sandbox.build import load_component, new_engine
from app.engine.sandbox.guest.protocol import TRACED_LINES
from app.engine.sandbox.records import (
    OutOfMemoryError,
    OutOfStackError,
    OutOfStepsError,
    TrapError,
)

_PAGE_BYTES = 2**16
_NOTE_LENGTH = 100_000

# wasmtime's own wrappers look up types and release the GIL several times in each call, which
# costs more than twenty moves. These are the same C functions; only `_call` releases the GIL.
_library = ctypes.PyDLL(ffi.dll._name)
_set_fuel, _get_fuel = _library.wasmtime_context_set_fuel, _library.wasmtime_context_get_fuel
_delete_value = _library.wasmtime_component_val_delete
_call = ctypes.CDLL(ffi.dll._name).wasmtime_component_func_call
_brief_call = _library.wasmtime_component_func_call
_call.restype = _brief_call.restype = ctypes.c_void_p
_ONE = ctypes.c_size_t(1)


class _Text(ctypes.Structure):
    """A `wasmtime_component_val_t` that holds a string."""

    _fields_ = (
        ("kind", ctypes.c_uint8),
        ("size", ctypes.c_size_t),
        ("data", ctypes.c_char_p),
        ("rest", ctypes.c_byte * ctypes.sizeof(bindings.wasmtime_component_val_t)),
    )


class _Reply(ctypes.Structure):
    """The same, for a string that wasmtime owns."""

    _fields_ = (
        ("kind", ctypes.c_uint8),
        ("size", ctypes.c_size_t),
        ("data", ctypes.POINTER(ctypes.c_char)),
        ("rest", ctypes.c_byte * ctypes.sizeof(bindings.wasmtime_component_val_t)),
    )


class Note(BaseModel):
    """What the guest has reported about a match."""

    match: int = 0
    cause: str | None = None
    line: int | None = Field(None, ge=0, lt=2**31)
    printed: str = ""
    unshareable: bool = False


_calling = threading.local()


def _receive(_: object, text: str) -> None:
    _calling.instance.receive(text)


class Runtime:
    def __init__(self, deep: bool) -> None:
        self.deep = deep
        self.engine = new_engine(stacks.DEEP_BYTES if deep else stacks.SHALLOW_BYTES)
        self.component = load_component(self.engine)
        self.linker = Linker(self.engine)
        with self.linker.root() as root:
            root.add_func("report", _receive)
        self.exports = [self.component.get_export_index(name) for name in ("command", "play")]
        # Limits are on top of what the bare interpreter takes.
        self.bare_bytes = _PAGE_BYTES * bisect_left(range(2**12), True, key=self._starts_in)
        # Left to the collector, these would be freed after wasmtime's own module, and complain.
        parts: list[Any] = [self.engine, self.component, self.linker, *self.exports]
        for part in parts:
            atexit.register(part.close)

    def _starts_in(self, pages: int) -> bool:
        with self._store(pages * _PAGE_BYTES) as store:
            try:
                self.linker.instantiate(store, self.component)
            except wasmtime.WasmtimeError:
                return False
        return True

    def _store(self, memory_bytes: int) -> wasmtime.Store:
        store = wasmtime.Store(self.engine)
        store.set_limits(memory_size=memory_bytes)
        store.set_fuel(10**9)
        return store

    def instantiate(self, memory_bytes: int) -> "Instance":
        store = self._store(self.bare_bytes + memory_bytes)
        instance = self.linker.instantiate(store, self.component)
        exports = [instance.get_func(store, index) for index in self.exports if index]
        return (DeepInstance if self.deep else Instance)(store, *exports)


class Instance:
    def __init__(self, store: wasmtime.Store, *exports: Any) -> None:
        self.notes: dict[int, Note] = {}
        self.steps_used = 0
        self.notes_left = 0
        self._store = store
        self._context = store._context()
        self._command, self._play = (ctypes.byref(export._func) for export in exports)
        self._request = _Text(ffi.WASMTIME_COMPONENT_STRING.value)
        self._reply = _Reply()
        self._fuel = ctypes.c_uint64()
        self._references = [ctypes.byref(each) for each in (self._request, self._reply, self._fuel)]

    def command(self, steps: int, *request: object) -> str:
        return self.call(steps, json.dumps(request), self._command)

    def call(self, steps: int, text: str, export: object = None, is_brief: bool = False) -> str:
        """Call `play`, or another export, with an allowance of steps."""
        request, reply, fuel = self._references
        self._request.data = encoded = text.encode()
        self._request.size = len(encoded)
        self._fuel.value = steps
        _calling.instance = self
        _set_fuel(self._context, self._fuel)
        call = _brief_call if is_brief else _call
        error = call(export or self._play, self._context, request, _ONE, reply, _ONE)
        if error:
            raise _explain(error)
        _get_fuel(self._context, fuel)
        self.steps_used = steps - self._fuel.value
        answer: bytes = self._reply.data[: self._reply.size]
        _delete_value(reply)
        return answer.decode()

    def trace(self, steps: int) -> None:
        self.notes_left += TRACED_LINES
        self.command(steps, "trace")

    def receive(self, text: str) -> None:
        """An error raised here stops the guest."""
        self.notes_left -= 1
        if self.notes_left < 0 or len(text) > _NOTE_LENGTH:
            raise wasmtime.WasmtimeError("too many notes")
        try:
            # pydantic's parser would refuse the lone surrogates that a program may print.
            note = Note.model_validate(json.loads(text))
        except (ValueError, ValidationError, RecursionError):
            raise wasmtime.WasmtimeError("a malformed note") from None
        if note.line is None and note.match in self.notes:
            note.line = self.notes[note.match].line
        self.notes[note.match] = note

    def close(self) -> None:
        self._store.close()
        self._context = None  # type: ignore[assignment]


class DeepInstance(Instance):
    def call(self, steps: int, text: str, export: object = None, is_brief: bool = False) -> str:
        return stacks.deep_thread().submit(super().call, steps, text, export).result()


def _explain(error: int) -> TrapError:
    pointer = ctypes.cast(error, ctypes.POINTER(bindings.wasmtime_error_t))
    message = str(wasmtime.WasmtimeError._from_ptr(pointer))
    if "all fuel consumed" in message:
        return OutOfStepsError(message)
    if "!sbrk" in message:
        return OutOfMemoryError(message)
    if "call stack exhausted" in message:
        return OutOfStackError(message)
    return TrapError(message)
