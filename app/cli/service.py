"""Commands that run the service."""

import typer

commands = typer.Typer()


@commands.command()
def serve(host: str = "127.0.0.1", port: int = 8000) -> None:
    """Migrate the database, then run the API, the pages and a worker."""
    from app.processes import Server
    from app.settings import Settings

    Server(Settings(), host, port).run()


@commands.command()
def worker() -> None:
    """Play tournaments, beside any number of other processes on one Postgres."""
    from app.processes import work
    from app.settings import Settings

    work(Settings())
