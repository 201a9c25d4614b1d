import stat
import subprocess
import sys

import pytest

from app.engine.sandbox import build, patches


def test_importing_the_package_loads_no_runtime():
    script = (
        "import sys; from app.engine import sandbox;print({'wasmtime', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_cache_is_private(tmp_path, monkeypatch):
    (tmp_path / "sandbox").mkdir(0o777)
    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path))
    assert stat.S_IMODE(build._private_cache().stat().st_mode) == 0o700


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
