"""One contest, for its organiser and its entrants."""

from collections.abc import Iterator, Sequence
from typing import Unpack, cast

from app.client.answers import (
    Contest,
    Encounter,
    Entry,
    IssuedKey,
    Leaderboard,
    Lookalikes,
    Practice,
)
from app.client.arguments import Definition
from app.client.connection import PAGE_SIZE, Connection, segment
from app.client.errors import UnfinishedError
from app.client.matches import Matches
from app.client.requests import Terms


class ContestHandle(Matches):
    def __init__(self, connection: Connection, name: str) -> None:
        super().__init__(connection, f"/v1/contests/{segment(name)}")
        self.name = name

    def __repr__(self) -> str:
        return f"<contest {self.name!r} at {self._connection.url}>"

    def read(self) -> Contest:
        return cast(Contest, self._connection.get(self._path))

    def change(self, **terms: Unpack[Terms]) -> Contest:
        return cast(Contest, self._connection.call("PATCH", self._path, terms))

    def close(self) -> Contest:
        """Queues the final, which `wait` waits for."""
        return cast(Contest, self._connection.call("POST", f"{self._path}/close", repeatable=True))

    def wait(self, timeout: float | None = None) -> Contest:
        def is_over(contest: Contest) -> bool:
            return contest["status"] == "finished"

        return self._connection.wait(self._path, is_over, timeout)

    def delete(self) -> None:
        self._connection.send("DELETE", self._path)

    def grades(self) -> bytes:
        """A CSV file."""
        return self._connection.send("GET", f"{self._path}/grades.csv").content

    def join(self, code: str, name: str) -> IssuedKey:
        body = {"code": code, "name": name}
        return cast(IssuedKey, self._connection.call("POST", f"{self._path}/join", body))

    def practise(
        self,
        definition: Definition,
        *,
        name: str = "you",
        opponents: Sequence[str] | None = None,
        seed: int | None = None,
    ) -> Practice:
        body = {"name": name, "definition": definition, "opponents": opponents, "seed": seed}
        return cast(Practice, self._connection.ask(f"{self._path}/practice", body))

    def submit(
        self,
        name: str | None,
        definition: Definition,
        *,
        wait: bool = True,
        timeout: float | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """With `wait`, it returns once the entry has played, or raises `UnfinishedError`.

        Without a name, it has that of your last entry, or a pseudonym.
        """

        def is_over(entry: Entry) -> bool:
            return entry["status"] != "queued"

        path, body = f"{self._path}/entries", {"name": name, "definition": definition}
        entry: Entry = self._connection.queue(path, body, idempotency_key)
        if wait:
            entry = self._connection.wait(f"{path}/{entry['id']}", is_over, timeout)
        if entry["status"] == "unplayable":
            raise UnfinishedError(f"entry {entry['id']} could not be played: {entry['error']}")
        if entry["status"] == "withdrawn":
            raise UnfinishedError(f"the organiser withdrew entry {entry['id']}")
        return entry

    def entries(self, mine: bool = False) -> Iterator[Entry]:
        return self._connection.items(f"{self._path}/entries", mine=mine)

    def entry(self, id: int) -> Entry:
        return cast(Entry, self._connection.get(f"{self._path}/entries/{id:d}"))

    def results(self, entry_id: int) -> Iterator[Encounter]:
        return self._connection.items(f"{self._path}/entries/{entry_id:d}/results")

    def disqualify(self, entry_id: int, reason: str | None = None, withdraw: bool = False) -> Entry:
        path = f"{self._path}/entries/{entry_id:d}/disqualify"
        body = {"withdraw": withdraw} | ({"reason": reason} if reason else {})
        return cast(Entry, self._connection.call("POST", path, body))

    def reinstate(self, entry_id: int) -> Entry:
        path = f"{self._path}/entries/{entry_id:d}/reinstate"
        return cast(Entry, self._connection.call("POST", path))

    def identical(self) -> Iterator[Lookalikes]:
        return self._connection.items(f"{self._path}/identical")

    def leaderboard(self) -> Leaderboard:
        """All the rows of one version."""
        board, *rest = self._connection.pages(f"{self._path}/leaderboard", limit=PAGE_SIZE)
        board["items"] += [row for page in rest for row in page["items"]]
        del board["next"]
        return cast(Leaderboard, board)

    def events(self, top: int = 100) -> Iterator[Leaderboard]:
        """The top of the public leaderboard, each time it changes, until it is final."""

        def is_last(board: Leaderboard) -> bool:
            return board["final"]

        return self._connection.events(f"{self._path}/events", is_last, limit=top)
