"""What tournaments and contests both have."""

from collections.abc import Iterator
from typing import cast

from app.client.answers import History, Match
from app.client.connection import Connection

TURNS_A_PAGE = 100_000


class Matches:
    def __init__(self, connection: Connection, path: str) -> None:
        self._connection, self._path = connection, path

    def matches(self, player: str | None = None, opponent: str | None = None) -> Iterator[Match]:
        """Those of one entrant or of two, whichever seats they had."""
        return self._connection.items(f"{self._path}/matches", player=player, opponent=opponent)

    def match(self, id: int) -> Match:
        return cast(Match, self._connection.get(f"{self._path}/matches/{id:d}"))

    def history(self, id: int, start: int = 0, turns: int | None = None) -> History:
        """The whole match, or so many turns of it, however many pages that takes."""
        path, limit = f"{self._path}/matches/{id:d}/history", TURNS_A_PAGE
        pages = self._connection.pages(
            path, start=start, limit=limit if turns is None else min(turns, limit)
        )
        whole = next(pages)
        fields = ("actions", "payoffs", "experts")
        while (turns is None or len(whole["actions"][0]) < turns) and (page := next(pages, None)):
            for field in fields:
                for so_far, more in zip(whole[field], page[field], strict=True):
                    if so_far is not None:
                        so_far += more if turns is None else more[: turns - len(so_far)]
        del whole["next"]
        return cast(History, whole)
