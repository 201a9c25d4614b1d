"""Builds the interpreter as a WebAssembly component, and caches it as native code."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import wasmtime
from wasmtime import _bindings as bindings
from wasmtime.component import Component

from app.code_cache import CodeCache
from app.engine.sandbox import patches, stacks

_PACKAGE = Path(__file__).parent
_SOURCES = ("build.py", "patches.py", "guest/**/*.py", "guest/*.wit")


def source_digest() -> str:
    """A hash of what goes into the interpreter, and of the tools that build and run it."""
    digest = hashlib.sha256(f"{version('componentize-py')} {version('wasmtime')}".encode())
    for path in sorted(path for pattern in _SOURCES for path in _PACKAGE.glob(pattern)):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:32]


def new_engine(stack_bytes: int) -> wasmtime.Engine:
    config = wasmtime.Config()
    config.consume_fuel = True
    config.cranelift_nan_canonicalization = True
    config.max_wasm_stack = stack_bytes
    # Nothing runs on this one, but wasmtime crashes if it is the smaller.
    bindings.wasmtime_config_async_stack_size_set(config.ptr(), stack_bytes)
    return wasmtime.Engine(config)


def build_component() -> bytes:
    with TemporaryDirectory() as directory:
        work = Path(directory)
        sources = work / "sources"
        shutil.copytree(
            _PACKAGE / "guest", sources / "guest", ignore=shutil.ignore_patterns("__pycache__")
        )
        library = wasmtime.wat2wasm(patches.SECRET_LIBRARY)
        (sources / patches.SECRET_LIBRARY_NAME).write_bytes(library)
        # An empty environment keeps the host's packages out of the guest.
        (work / "empty/lib/site-packages").mkdir(parents=True)
        tool = [sys.executable, "-c", "import componentize_py; componentize_py.script()"]
        world = ["--wit-path", "sources/guest/sandbox.wit", "--world", "sandbox"]
        task = ["componentize", "--stub-wasi", "--python-path", "sources", "guest.exports"]
        built = subprocess.run(
            [*tool, *world, *task, "--output", "sandbox.wasm"],
            cwd=work,
            env=os.environ | {"VIRTUAL_ENV": str(work / "empty")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if built.returncode:
            last_words = built.stderr.strip().rpartition("\n")[2].strip()
            status = f"componentize-py ended with status {built.returncode}"
            raise RuntimeError(f"{status}: {last_words}\n{built.stderr}")
        return patches.patch((work / "sandbox.wasm").read_bytes())


@cache
def _native_code() -> bytes:
    """Remembered for the second size of stack, in case the cache cannot be written."""
    with new_engine(stacks.SHALLOW_BYTES) as engine, Component(engine, build_component()) as built:
        return bytes(built.serialize())


def _from_cache(engine: wasmtime.Engine, stored: CodeCache, name: str) -> Component | None:
    """wasmtime refuses code that needs more than this processor has."""
    if code := stored.read(name):
        # Processes share a mapped file, and on macOS interpreters share its pages only then.
        # Windows could not replace it, and some file systems let no code be mapped.
        if sys.platform != "win32":
            with suppress(wasmtime.WasmtimeError):
                return Component.deserialize_file(engine, str(stored.folder / name))
        with suppress(wasmtime.WasmtimeError):
            return Component.deserialize(engine, code)
    return None


def load_component(engine: wasmtime.Engine) -> Component:
    stored = CodeCache("sandbox")
    name = f"{source_digest()}-{sys.platform}-{platform.machine()}.cwasm"
    with stored.filling():
        if component := _from_cache(engine, stored, name):
            return component
        stored.write(name, _native_code())
    return _from_cache(engine, stored, name) or Component.deserialize(engine, _native_code())
