import subprocess
import sys

import pytest
import wasmtime

from app.engine.sandbox import build, patches


def test_importing_the_package_loads_no_runtime():
    script = (
        "import sys; from app.engine import sandbox;print({'wasmtime', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def link_secret_library(secret, heap):
    """The memory that it leaves, given the addresses that a linker would."""
    store = wasmtime.Store()
    memory = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(80, None)))
    kind = wasmtime.GlobalType(wasmtime.ValType.i32(), mutable=True)
    addresses = [wasmtime.Global(store, kind, address) for address in (secret, heap)]
    library = wasmtime.Module(store.engine, patches.SECRET_LIBRARY)
    linked = wasmtime.Instance(store, library, [memory, *addresses])
    linked.exports(store)["__wasm_call_ctors"](store)
    return memory.read(store)


@pytest.mark.parametrize("shift", [0, 128, 256], ids=["Linux", "macOS", "Windows"])
def test_the_secret_is_marked_wherever_the_runtime_puts_it(shift):
    memory = link_secret_library(4_228_728 + shift, 4_454_096 + shift)
    assert (memory.index(1), memory.count(1)) == (4_228_768 + shift, 1)


@pytest.mark.parametrize("shift", [-250_000, 20_000])
def test_a_layout_that_the_bound_of_static_objects_does_not_fit_is_refused(shift):
    with pytest.raises(wasmtime.Trap, match="static_bound_does_not_fit"):
        link_secret_library(4_228_728 + shift, 4_454_096 + shift)


def test_a_binary_that_the_patches_do_not_fit_is_refused():
    with pytest.raises(RuntimeError, match="does not fit"):
        patches.patch(b"\0asm")


def test_the_cache_is_named_by_the_sources(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_PACKAGE", tmp_path)
    (tmp_path / "guest").mkdir()
    (tmp_path / "guest/player.py").write_text("turn = 0")
    before = build.source_digest()
    (tmp_path / "guest/player.py").write_text("turn = 1")
    assert build.source_digest() != before
