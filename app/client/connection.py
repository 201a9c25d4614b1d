"""HTTP: retries, refusals, waiting, pages and streams."""

import itertools
import json
import math
import os
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from httpx_sse import EventSource

from app import __version__
from app.client import address
from app.client.errors import ClientError, RefusedError, UnfinishedError, UnreachableError

T = TypeVar("T")

FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 60
WAIT_SECONDS, PROGRESS_SECONDS, POLL_SECONDS = 20, 1, 0.1
PAGE_SIZE = 1000
TRY_AGAIN = (429, 502, 503, 504)


def segment(name: str) -> str:
    """A name as one step of a path. No name may lead to another route."""
    if "/" in name or name in ("", ".", ".."):
        raise RefusedError(404, {"detail": f"nothing can be stored under the name {name!r}"})
    return quote(name, safe="")


class Connection:
    def __init__(self, url: str | None, key: str | None, retries: int, timeout: float) -> None:
        base = address.parse(url or os.environ.get("ARENA_URL") or address.local_urls()[0])
        key = (address.default_key(base) if key is None else key).strip()
        if not (key.isascii() and key.isprintable()):
            raise ClientError("the key holds characters that no key has")
        is_local = address.is_loopback(base)
        self.url, self.retries = str(base.copy_with(userinfo=b"")).rstrip("/"), retries
        # The server has to end a wait well before we stop listening.
        self._longest_wait = min(WAIT_SECONDS, timeout / 2)
        # Loading the certificates is slow, and plain HTTP on loopback meets none.
        is_plain = is_local and base.scheme == "http"
        self.http = httpx.Client(
            base_url=base,
            headers={"User-Agent": f"expert-arena/{__version__}"}
            | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            # A proxy would be handed the key, and has another loopback than ours.
            trust_env=not is_local,
            # Made here, so that SSL_CERT_FILE counts on loopback too.
            verify=httpx.create_ssl_context(verify=not is_plain),
        )

    def send(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | bytes | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        repeatable: bool = False,
        stream: bool = False,
    ) -> httpx.Response:
        headers = dict(headers or {})
        if isinstance(body, Mapping):
            body = json.dumps(dict(body), default=_plain, separators=(",", ":")).encode()
            headers["Content-Type"] = "application/json"
        given = {name: value for name, value in (query or {}).items() if value is not None}
        request = self.http.build_request(method, path, content=body, params=given, headers=headers)
        for attempt in range(self.retries if repeatable or method == "GET" else 0):
            pause = min(FIRST_PAUSE_SECONDS * 2**attempt, LONGEST_PAUSE_SECONDS)
            with suppress(httpx.TransportError):
                response = self.http.send(request, stream=stream)
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = int(asked)
                if response.status_code not in TRY_AGAIN or pause > LONGEST_PAUSE_SECONDS:
                    return self._accepted(response)
                response.close()
            time.sleep(pause)
        with self._reaching():
            return self._accepted(self.http.send(request, stream=stream))

    def call(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        try:
            return (response := self.send(method, path, body, **options)).json()
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise UnreachableError(self._stranger(response)) from None

    def get(self, path: str, /, **query: Any) -> Any:
        return self.call("GET", path, query=query)

    def ask(self, path: str, body: Mapping[str, Any] | bytes, /, **query: Any) -> Any:
        """A POST that stores nothing."""
        return self.call("POST", path, body, query=query, repeatable=True)

    def queue(self, path: str, body: Mapping[str, Any], idempotency_key: str | None) -> Any:
        """A POST that counts once, however often it is sent."""
        headers = {"Idempotency-Key": idempotency_key or uuid.uuid4().hex}
        return self.call("POST", path, body, headers=headers, repeatable=True)

    def wait(
        self,
        path: str,
        is_over: Callable[[T], bool],
        timeout: float | None,
        on_progress: Callable[[T], object] | None = None,
    ) -> T:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        step = min(self._longest_wait, PROGRESS_SECONDS if on_progress else math.inf)
        while True:
            # RFC 7240 allows only whole seconds, so the last fraction of one is spent polling.
            seconds = int(max(min(step, deadline - time.monotonic()), 0))
            value: T = self.call("GET", path, headers={"Prefer": f"wait={seconds}"})
            if on_progress:
                on_progress(value)
            if is_over(value):
                return value
            if (left := deadline - time.monotonic()) <= 0:
                raise UnfinishedError(f"{path} is still under way after {timeout:g} s")
            if not seconds:
                time.sleep(min(POLL_SECONDS, left))

    def pages(self, path: str, /, **query: Any) -> Iterator[Any]:
        while True:
            yield (page := self.get(path, **query))
            if not page["next"]:
                return
            # Only its query is taken: behind a proxy, a server may not know its own address.
            query = dict(httpx.URL(page["next"]).params)

    def items(self, path: str, /, **query: Any) -> Iterator[Any]:
        pages = self.pages(path, limit=PAGE_SIZE, **query)
        return itertools.chain.from_iterable(page["items"] for page in pages)

    def chunks(self, path: str) -> Iterator[bytes]:
        with self._streaming(path) as response:
            yield from response.iter_bytes()

    def lines(self, path: str) -> Iterator[Any]:
        """JSON Lines. `iter_lines` would also split at the separators that a name may hold."""
        rest = b""
        for chunk in self.chunks(path):
            *whole, rest = (rest + chunk).split(b"\n")
            yield from map(json.loads, whole)

    def events(self, path: str, is_last: Callable[[T], bool], **query: Any) -> Iterator[T]:
        """Each event is a whole state, so a stream that breaks is simply opened again."""
        latest = None
        while True:
            with self._streaming(path, query) as response, suppress(httpx.TransportError):
                for event in EventSource(response).iter_sse():
                    if event.data and event.data != latest:
                        latest = event.data
                        yield (value := event.json())
                        if is_last(value):
                            return
            time.sleep(FIRST_PAUSE_SECONDS)

    @contextmanager
    def _streaming(
        self, path: str, query: Mapping[str, Any] | None = None
    ) -> Iterator[httpx.Response]:
        with (
            closing(self.send("GET", path, query=query, stream=True)) as response,
            self._reaching(),
        ):
            yield response

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.RequestError as error:
            cause = str(error) or type(error).__name__
            raise UnreachableError(f"no answer from {self.url}: {cause}") from error

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        response.read()
        if response.headers.get("Content-Type", "").startswith("application/problem+json"):
            with suppress(ValueError, LookupError, TypeError):
                raise RefusedError(response.status_code, response.json())
        raise UnreachableError(self._stranger(response))

    def _stranger(self, response: httpx.Response) -> str:
        moved = f", to {response.headers['Location']}" if response.has_redirect_location else ""
        answer = f"{response.status_code} {response.reason_phrase}{moved}"
        return f"the answer from {self.url} is not Expert Arena's: {answer}"


def _plain(value: object) -> object:
    """Times, and numpy's arrays and numbers."""
    if isinstance(value, datetime):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
