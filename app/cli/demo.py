"""A first look: the service, with a tournament already played."""

from contextlib import suppress
from typing import Annotated

from typer import Option

from app.cli import exits, group, terminal, views
from app.cli.attached import attached_server
from app.cli.exits import Code, CommandError
from app.cli.owner_link import owner_link
from app.cli.run import progress_bar
from app.cli.service import Host, admin_key_place, listen
from app.cli.terminal import line
from app.client import Client, address

commands = group()

CLASSICS = ["tit-for-tat", "win-stay-lose-shift", "grudger", "alternator", "random"]
PLAYERS = [*CLASSICS, "always-cooperate", "always-defect", "sea", "sea-plus", "hedge"]


def _usual_port(host: str) -> int:
    """Or 0, for any free one, if it is taken."""
    with suppress(CommandError), listen(host, address.default_port()):
        return address.default_port()
    return 0


@commands.command()
def demo(
    host: Host = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Left out, it is 8000, or else a free one.")
    ] = None,
) -> None:
    with exits.reporting(), suppress(KeyboardInterrupt):
        terminal.note("Starting Expert Arena.")
        where = "--host", host, "--port", str(_usual_port(host) if port is None else port)
        with attached_server(*where, "--announce") as server:
            with Client(server.url, address.admin_key()) as client, progress_bar() as advance:
                played = client.run(
                    PLAYERS,
                    name="Classics and learners",
                    public=True,
                    turns=20_000,
                    repetitions=20,
                    noise=0.01,
                    seed=1,
                    on_progress=advance,
                )
                summary, rows = played.read(), list(played.standings())
            terminal.out.print(views.heading(summary), views.standings(rows), sep="")
            link = owner_link(server.url, address.admin_key())
            for text in (
                line(),
                line("Pages      ", (f"{server.url}/", "bold")),
                line("Sign in    ", (link.url, "bold"), f"  ({link.terms})"),
                line("API docs   ", (f"{server.url}/docs", "bold")),
                line("Admin key  ", f"in {admin_key_place()}"),
                line(),
                line("Serving until Ctrl-C."),
            ):
                terminal.out.print(text, soft_wrap=True)
            if server.wait():
                raise CommandError("the server has stopped", Code.UNAVAILABLE)
