"""One tournament and its results."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, cast

from app.client.answers import (
    CostRegret,
    Curves,
    Fixation,
    History,
    Outcomes,
    Payoffs,
    Regret,
    Replicator,
    Standing,
    Tournament,
    Trace,
)
from app.client.connection import Connection, segment
from app.client.errors import UnfinishedError
from app.client.matches import Matches

Export = Literal["standings.csv", "matches.csv", "histories.jsonl", "manifest"]
Spacing = Literal["linear", "log"]
OnProgress = Callable[[Tournament], object]


class HistoryLine(History):
    id: int
    repetition: int


def _has_ended(tournament: Tournament) -> bool:
    return tournament["status"] not in ("queued", "running")


class TournamentHandle(Matches):
    def __init__(self, connection: Connection, id: str) -> None:
        super().__init__(connection, f"/v1/tournaments/{segment(id)}")
        self.id = id

    def __repr__(self) -> str:
        return f"<tournament {self.id} at {self._connection.url}>"

    def read(self) -> Tournament:
        return cast(Tournament, self._connection.get(self._path))

    def wait(
        self, on_progress: OnProgress | None = None, timeout: float | None = None
    ) -> Tournament:
        """Raises `UnfinishedError` unless it finishes."""
        ended = self._connection.wait(self._path, _has_ended, timeout, on_progress)
        if ended["status"] != "finished":
            how = "was cancelled" if ended["status"] == "cancelled" else "failed"
            why = f": {ended['error']}" if ended["error"] else ""
            raise UnfinishedError(f"tournament {self.id} {how}{why}")
        return ended

    def events(self) -> Iterator[Tournament]:
        """The tournament, each time it changes, until it has ended."""
        return self._connection.events(f"{self._path}/events", _has_ended)

    def publish(self, public: bool = True) -> Tournament:
        answer = self._connection.call("PATCH", self._path, {"public": public}, repeatable=True)
        return cast(Tournament, answer)

    def cancel(self) -> Tournament:
        return cast(Tournament, self._connection.call("POST", f"{self._path}/cancel"))

    def delete(self) -> None:
        self._connection.send("DELETE", self._path)

    def standings(self) -> Iterator[Standing]:
        return self._connection.items(f"{self._path}/standings")

    def payoffs(self, top: int | None = None) -> Payoffs:
        return cast(Payoffs, self._connection.get(f"{self._path}/payoffs", top=top))

    def regret(
        self, learner: str | None = None, opponent: str | None = None
    ) -> Iterator[Regret | CostRegret]:
        return self._connection.items(f"{self._path}/regret", learner=learner, opponent=opponent)

    def outcomes(
        self, player: str | None = None, opponent: str | None = None
    ) -> Iterator[Outcomes]:
        return self._connection.items(f"{self._path}/outcomes", player=player, opponent=opponent)

    def curves(
        self,
        player: str,
        opponent: str,
        *,
        seat: Literal["row", "column"] | None = None,
        points: int | None = None,
        spacing: Spacing | None = None,
        bins: int | None = None,
    ) -> Curves:
        query = {"seat": seat, "points": points, "spacing": spacing, "bins": bins}
        path = f"{self._path}/curves"
        return cast(Curves, self._connection.get(path, player=player, opponent=opponent, **query))

    def trace(
        self,
        match_id: int,
        *,
        points: int | None = None,
        turns: int | None = None,
        spacing: Spacing | None = None,
    ) -> Trace:
        path = f"{self._path}/matches/{match_id:d}/trace"
        return cast(Trace, self._connection.get(path, points=points, turns=turns, spacing=spacing))

    def replicator(
        self,
        players: list[str] | None = None,
        *,
        top: int | None = None,
        start: list[float] | None = None,
        duration: float | None = None,
        points: int | None = None,
    ) -> Replicator:
        query = {"top": top, "start": start, "duration": duration, "points": points}
        path = f"{self._path}/evolution/replicator"
        return cast(Replicator, self._connection.get(path, players=players, **query))

    def fixation(
        self,
        players: list[str] | None = None,
        *,
        top: int | None = None,
        population: int | None = None,
        selection: float | None = None,
    ) -> Fixation:
        query = {"top": top, "population": population, "selection": selection}
        path = f"{self._path}/evolution/fixation"
        return cast(Fixation, self._connection.get(path, players=players, **query))

    def manifest(self) -> dict[str, Any]:
        """`client.run(**manifest)` plays it again exactly."""
        return cast(dict[str, Any], self._connection.get(f"{self._path}/manifest"))

    def histories(self) -> Iterator[HistoryLine]:
        """Every match, streamed. A long one comes in pieces of 100,000 turns."""
        return self._connection.lines(f"{self._path}/histories.jsonl")

    def export(self, what: Export) -> Iterator[bytes]:
        """The file's bytes, as they arrive."""
        return self._connection.chunks(f"{self._path}/{segment(what)}")
