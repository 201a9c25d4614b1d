"""Settings, each read from the environment variable of its name with the prefix `ARENA_`."""

import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import platformdirs
from filelock import FileLock
from pydantic import (
    AfterValidator,
    AnyHttpUrl,
    BeforeValidator,
    ByteSize,
    Field,
    SecretStr,
    ValidationError,
)
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _origin(text: str) -> str:
    """As a browser writes it: in lower case, and without a default port or a slash at the end."""
    if text == "*":
        return text
    with suppress(ValidationError):
        origin = str(AnyHttpUrl(text)).removesuffix("/")
        if re.fullmatch(r"https?://[\w.:\[\]-]+", origin):
            return origin
    cause = "{text} is not an origin like https://example.org or http://localhost:5173"
    raise PydanticCustomError("origin", cause, {"text": repr(text)})


def _origins(given: str | Sequence[str]) -> list[str]:
    texts = given.replace(",", " ").split() if isinstance(given, str) else given
    return [_origin(text) for text in texts]


def _with_a_unit(given: object) -> object:
    """pydantic would read `1,5GB` as one byte, and `512` as so many bytes."""
    if not isinstance(given, str):
        return given
    if size := re.fullmatch(r"(\d+(?:\.\d+)?) *([kmgt]i?)b?", given.strip(), re.IGNORECASE):
        return f"{size[1]}{size[2]}B"
    cause = "{text} is not a size like 500MB or 1.5GiB"
    raise PydanticCustomError("size", cause, {"text": repr(given)})


def _enough(size: int) -> int:
    """The largest body must fit in an owner's share."""
    if size < 256 * 10**6:
        raise PydanticCustomError("size", "it must be at least 256MB")
    return size


Size = Annotated[ByteSize, BeforeValidator(_with_a_unit)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ARENA_", env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("expert-arena"))
    database_url: SecretStr | None = None
    admin_key: SecretStr | None = None
    workers: Annotated[int, Field(ge=0, le=1024)] = Field(default_factory=usable_cores)
    memory: Annotated[Size, AfterValidator(_enough)] = ByteSize(2**30)
    quota: Size = ByteSize(4 * 2**30)
    private: bool = False
    published_at: str = ""
    cors_origins: Annotated[Sequence[str], NoDecode, BeforeValidator(_origins)] = ()
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @property
    def admin_key_file(self) -> Path:
        return self.data_dir / "admin.key"

    def private_data_dir(self) -> Path:
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.data_dir

    def url(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{quote(str(self.private_data_dir().resolve() / 'arena.db'))}"

    def ensure_admin_key(self) -> str:
        """The key that was set, or else the one in the key file, which the first start writes."""
        if self.admin_key:
            return self.admin_key.get_secret_value()
        with FileLock(self.private_data_dir() / "admin.key.lock"):
            self.admin_key_file.touch(mode=0o600)
            if not self.admin_key_file.read_text().strip():
                self.admin_key_file.write_text(f"arena_{secrets.token_urlsafe(32)}\n")
            return self.admin_key_file.read_text().strip()
