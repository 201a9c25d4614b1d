"""Whatever has happened to the cache, it is rebuilt or used as it is."""

import os
import shutil
import stat
import subprocess
import sys

import numba
import pytest
import wasmtime

from app.code_cache import CodeCache
from app.engine.kernels import Kernel, Struct, caching, pack
from app.engine.playing import loop
from app.engine.sandbox import build, stacks
from harness.servers import ROOT

DAMAGE = {
    "emptied": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "partly zeroed": lambda data: data[:64] + bytes(len(data) // 2) + data[64 + len(data) // 2 :],
    "zeroed": lambda data: bytes(len(data)),
}
ECHO = """
(component
  (core module $code (func (export "echo") (param i32) (result i32) local.get 0))
  (core instance $running (instantiate $code))
  (func (export "echo") (param "x" u32) (result u32) (canon lift (core func $running "echo"))))
"""


class Number(Struct):
    value: int


def double(number: Number) -> int:
    return 2 * number.value


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiles_kernel(root, monkeypatch):
    """Loads and runs a kernel as a new process would, and says whether it had to compile it."""
    monkeypatch.setattr(caching, "CACHE", CodeCache("kernels"))
    monkeypatch.setattr(Kernel, "every", [])

    def load():
        kernel = Kernel(double)
        assert kernel(pack(Number(value=21))) == 42
        return not kernel._compiled.cache_hits

    return load


@pytest.fixture
def compiles_sandbox(root, monkeypatch):
    """The same for the sandbox, with a component that is quicker to compile than CPython."""
    monkeypatch.setattr(build, "build_component", lambda: wasmtime.wat2wasm(ECHO))

    def load():
        build._native_code.cache_clear()
        engine = build.new_engine(stacks.DEEP_BYTES)
        with build.load_component(engine) as component, wasmtime.Store(engine) as store:
            store.set_fuel(100)
            instance = wasmtime.component.Linker(engine).instantiate(store, component)
            assert instance.get_func(store, "echo")(store, 42) == 42
        return bool(build._native_code.cache_info().misses)

    yield load
    build._native_code.cache_clear()


@pytest.fixture(params=["kernel", "sandbox"])
def compiles(request):
    return request.getfixturevalue(f"compiles_{request.param}")


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_code_is_compiled_again(compiles, root, damage):
    assert [compiles(), compiles()] == [True, False]
    for file in root.glob("*/*"):
        file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_cache_that_cannot_be_locked_is_used_as_it_is(compiles, root):
    """As when it is read-only, which permissions cannot show to root."""
    assert compiles()
    for folder in root.iterdir():
        (folder / "lock").unlink(missing_ok=True)
        (folder / "lock").mkdir()
    assert not compiles()


def test_without_a_cache_each_start_compiles(compiles, root, caplog):
    root.write_text("a file is in the way")
    assert [compiles(), compiles()] == [True, True]
    assert caplog.text.count("cannot be kept") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="a user's folders are private as they are")
def test_the_cache_is_private(root):
    cache = CodeCache("sandbox")
    cache.write("code", b"ours")
    cache.folder.chmod(0o777)
    assert cache.read("code") == b"ours"
    assert stat.S_IMODE(cache.folder.stat().st_mode) == 0o700


@pytest.mark.skipif(sys.platform == "win32", reason="a user's folders are private as they are")
def test_another_users_code_is_not_read(root, monkeypatch):
    cache = CodeCache("sandbox")
    cache.write("code", b"theirs")
    # Root's is trusted, so root gives the folder away. Anyone else becomes another user.
    owner = os.getuid() or 1
    os.chown(cache.folder, owner, -1)
    monkeypatch.setattr(os, "getuid", lambda: owner + 1)
    assert cache.read("code") is None


def test_a_copy_of_the_sources_compiles_nothing(tmp_path):
    loop.advance.load()
    shutil.copytree(ROOT / "app", tmp_path / "app", copy_function=shutil.copyfile)
    script = (
        "from app.engine.playing.loop import __file__, advance\n"
        "advance.load(); print(__file__, advance._compiled.cache_hits)"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-P", "-c", script]
    said = subprocess.check_output(command, env=environment, text=True)
    assert said.strip() == f"{tmp_path / 'app/engine/playing/loop.py'} 1"


@pytest.mark.parametrize("setting", ["CPU_NAME", "CPU_FEATURES"])
def test_another_processor_has_its_own_kernels(monkeypatch, setting):
    before = caching._digest()
    monkeypatch.setattr(numba.config, setting, "another")
    assert caching._digest() != before
