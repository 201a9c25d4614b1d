"""What the client raises."""

from typing import Any

from app.client.answers import Fault


class ClientError(Exception):
    """Also raised by itself, for an address or a key that cannot be used."""


class UnreachableError(ClientError):
    """The server did not answer, or broke off."""


class UnfinishedError(ClientError):
    """What was waited for failed, was cancelled, or outlasted the time given."""


class RefusedError(ClientError):
    """The server's RFC 9457 problem."""

    def __init__(self, status: int, problem: dict[str, Any]) -> None:
        super().__init__(status, problem)
        self.status, self.problem = status, problem
        self.detail = str(problem["detail"])
        self.fields: dict[str, str] = {e["field"]: e["cause"] for e in problem.get("errors", ())}
        """The cause at each place in the request, such as `players[2].definition.start`."""
        self.fault: Fault | None = problem.get("fault")
        """How a program failed its trial."""

    def __str__(self) -> str:
        return self.detail
