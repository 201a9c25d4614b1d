"""Builds the interpreter as a WebAssembly component, and caches it as native code."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import wasmtime
from filelock import FileLock
from platformdirs import user_cache_dir
from wasmtime import _bindings as bindings
from wasmtime.component import Component

from app.engine.sandbox import patches

_PACKAGE = Path(__file__).parent


def source_digest() -> str:
    """A hash of this package and of the tools that build and run it."""
    digest = hashlib.sha256(f"{version('componentize-py')} {version('wasmtime')}".encode())
    for path in sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.wit")]):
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
            capture_output=True,
            text=True,
        )
        if built.returncode:
            raise RuntimeError(f"the sandbox could not be built:\n{built.stderr}")
        return patches.patch((work / "sandbox.wasm").read_bytes())


def _private_cache() -> Path:
    """The cache holds native code, so nobody else may write to it."""
    root = Path(os.environ.get("ARENA_CACHE_DIR") or user_cache_dir("expert-arena"))
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    cache = root / "sandbox"
    cache.mkdir(mode=0o700, exist_ok=True)
    if sys.platform != "win32" and cache.stat().st_uid != os.getuid():
        raise PermissionError(f"{cache} belongs to another user; set ARENA_CACHE_DIR")
    cache.chmod(0o700)
    return cache


def load_component(engine: wasmtime.Engine) -> Component:
    cache = _private_cache()
    native = cache / f"{source_digest()}-{platform.machine()}.cwasm"
    with FileLock(native.with_suffix(".lock")):
        try:
            return Component.deserialize_file(engine, str(native))
        except wasmtime.WasmtimeError:  # Not there yet, damaged, or made for another processor.
            unfinished = native.with_suffix(".part")
            unfinished.write_bytes(Component(engine, build_component()).serialize())
            unfinished.replace(native)
            return Component.deserialize_file(engine, str(native))
