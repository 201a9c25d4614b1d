"""Commands that run the service. Its libraries are slow to import, so each waits its turn."""

import gc
import logging
import multiprocessing
import os
import socket
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from app.cli import exits, group, terminal
from app.cli.announcing import announced
from app.cli.attached import when_detached
from app.cli.exits import Code, CommandError
from app.cli.owner_link import owner_link
from app.client import address

if TYPE_CHECKING:
    from app.settings import Settings

commands = group()

Host = Annotated[str, Option(help="0.0.0.0 serves other machines too.")]
Port = Annotated[int, Option(envvar="ARENA_PORT", min=0, max=65535, help="0 picks a free one.")]


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        advice = "choose another with --host or --port"
        raise CommandError(
            f"cannot serve on {host}, port {port}: {cause}; {advice}", Code.UNAVAILABLE
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def admin_key_place() -> str:
    return "ARENA_ADMIN_KEY" if os.environ.get("ARENA_ADMIN_KEY") else str(address.key_file())


def _compiling_notice(settings: "Settings") -> list[str]:
    from app.engine.playing.readiness import is_compiled

    must_wait = settings.workers and not is_compiled()
    return ["Compiling the engine, which only the first start has to do."] if must_wait else []


def _print_link(url: str, host: str, settings: "Settings") -> None:
    """On standard output, apart from the log and whatever its level."""
    from app.api.proxies import is_loopback

    if settings.admin_key and not sys.stdout.isatty() and not is_loopback(host):
        # A deployment, such as a container: its operator has the key, and is not on this machine.
        return
    link = owner_link(url, settings.ensure_admin_key())
    text = f"Sign in ({link.terms}): {link.url}"
    if not sys.stdout.isatty():
        record = logging.LogRecord("app", logging.INFO, "", 0, text, None, None)
        text = logging.getLogger().handlers[0].format(record)
    print(text, flush=True)


def _starting() -> AbstractContextManager["Settings"]:
    # Collections would take a sixth of the time of the imports. `processes` turns them on again.
    gc.disable()
    from app.cli.startup import starting

    return starting()


@commands.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = address.DEFAULT_PORT,
    attached: Annotated[bool, Option(hidden=True)] = False,
    announce: Annotated[bool, Option(hidden=True)] = False,
) -> None:
    """It first brings the database up to date. Settings are ARENA_… variables."""
    with exits.reporting(), listen(host, port) as listener:
        url = _url(listener)
        with _starting() as settings:
            from app.processes import Server

            server = Server(settings, host, port)
        notes = _compiling_notice(settings)
        if attached:
            for note in notes:
                terminal.note(note)
            when_detached(server.stop)
        else:
            notes[:0] = [
                f"Expert Arena is at {url}, and its API docs at {url}/docs.",
                f"The admin key is in {admin_key_place()}.",
            ]
            # Anywhere but in a terminal, each line of output is one JSON object.
            for note in notes:
                print(note) if sys.stdout.isatty() else logging.getLogger("app").info(note)
            _print_link(url, listener.getsockname()[0], settings)
        with announced(url) if announce or not attached else nullcontext():
            if attached:
                print(url, flush=True)
            server.run([listener])
    if attached and not multiprocessing.active_children():
        # A command is waiting, and there is nothing left to save.
        os._exit(0)


@commands.command()
def worker(
    heartbeat_file: Annotated[
        Path | None, Option(help="Touched every few seconds while the worker is healthy.")
    ] = None,
) -> None:
    with exits.reporting(), _starting() as settings:
        from app.processes import work

        work(settings, heartbeat_file)


@commands.command()
def prepare() -> None:
    with exits.reporting():
        from app.engine import sandbox
        from app.engine.playing.readiness import warm_up

        warm_up()
        # A server would go on without it, but whoever prepares an image wants to know.
        sandbox.warm_up()
