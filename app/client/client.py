"""The way in to every route."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Self, Unpack, cast

from app.client.answers import BestResponse, Contest, Key, LongRun, Tournament
from app.client.arguments import DEFAULT_GAME, Reference
from app.client.connection import Connection
from app.client.contests import ContestHandle
from app.client.errors import ClientError, RefusedError
from app.client.requests import NewContest, NewTournament
from app.client.resources import Definitions, Games, Imports, Keys
from app.client.tournaments import OnProgress, TournamentHandle


class Client:
    """`url` defaults to ARENA_URL, and then to the server on this machine.

    `key` defaults to ARENA_KEY, ARENA_ADMIN_KEY, and then, on loopback only, the admin key file.
    An empty one sends none.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        retries: int = 3,
        timeout: float = 300,
    ) -> None:
        self._connection = Connection(url, key, retries, timeout)
        self.url = self._connection.url
        self.has_key = "Authorization" in self._connection.http.headers
        self.games = Games(self._connection, "/v1/games")
        self.strategies = Definitions(self._connection, "/v1/strategies")
        self.keys = Keys(self._connection)
        self.imports = Imports(self._connection)

    def close(self) -> None:
        self._connection.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def queue(
        self,
        players: Sequence[Reference],
        *,
        idempotency_key: str | None = None,
        **settings: Unpack[NewTournament],
    ) -> TournamentHandle:
        """Starts a tournament, of the Prisoner's Dilemma unless `game` is given."""
        body = {"game": DEFAULT_GAME, "players": players, **settings}
        return self.tournament(
            self._connection.queue("/v1/tournaments", body, idempotency_key)["id"]
        )

    def run(
        self,
        players: Sequence[Reference],
        *,
        on_progress: OnProgress | None = None,
        **settings: Unpack[NewTournament],
    ) -> TournamentHandle:
        """Starts a tournament and waits for it. Ctrl-C cancels it."""
        tournament = self.queue(players, **settings)
        try:
            tournament.wait(on_progress)
        except KeyboardInterrupt:
            with suppress(ClientError):
                tournament.cancel()
            raise
        return tournament

    def tournament(self, id: str) -> TournamentHandle:
        return TournamentHandle(self._connection, id)

    def tournaments(self, status: str | None = None, mine: bool = False) -> Iterator[Tournament]:
        """Your own and the public ones, newest first."""
        return self._connection.items("/v1/tournaments", status=status, mine=mine)

    def create_contest(self, name: str, **settings: Unpack[NewContest]) -> ContestHandle:
        body = {"name": name, "game": DEFAULT_GAME, **settings}
        return self.contest(self._connection.call("POST", "/v1/contests", body)["name"])

    def contest(self, name: str) -> ContestHandle:
        return ContestHandle(self._connection, name)

    def contests(self, mine: bool = False) -> Iterator[Contest]:
        """Those that you may see, or those that you organise. Newest first."""
        return self._connection.items("/v1/contests", mine=mine)

    def long_run(
        self,
        player: Reference,
        opponent: Reference,
        *,
        game: Reference = DEFAULT_GAME,
        noise: float = 0.0,
    ) -> LongRun:
        """What two automata earn per turn in the limit."""
        body = {"game": game, "player": player, "opponent": opponent, "noise": noise}
        return cast(LongRun, self._connection.ask("/v1/analyses/long-run", body))

    def best_response(
        self,
        opponent: Reference,
        *,
        game: Reference = DEFAULT_GAME,
        turns: int = 200,
        noise: float = 0.0,
    ) -> BestResponse:
        """The most that can be expected against an automaton."""
        body = {"game": game, "opponent": opponent, "turns": turns, "noise": noise}
        return cast(BestResponse, self._connection.ask("/v1/analyses/best-response", body))

    def whoami(self) -> Key:
        return cast(Key, self._connection.get("/v1/whoami"))

    def is_alive(self) -> bool:
        """Whether an Expert Arena answers at the address."""
        try:
            return bool(self._connection.get("/healthz") == {"status": "alive"})
        except ClientError:
            return False

    def is_ready(self) -> bool:
        """Whether it would play a tournament at full speed."""
        try:
            return bool(self._connection.get("/readyz"))
        except RefusedError:
            return False

    def metrics(self) -> str:
        """In the text format of Prometheus."""
        return self._connection.send("GET", "/metrics").text
