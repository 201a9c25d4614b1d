"""A version of a leaderboard. It never changes, so each process reads and renders it once."""

from functools import cached_property

from pydantic import AliasChoices, BaseModel, Field
from pydantic_core import to_json
from sqlalchemy import Connection, delete, insert

from app.errors import ConflictError, NotFoundError
from app.reports.standings import Standing
from app.schemas.contests import Row
from app.services.contests import records
from app.services.contests.records import Record
from app.services.people.access import Caller
from app.storage import blobs, cache
from app.storage.contest_tables import boards
from app.storage.database import Database, signal

VERSIONS_KEPT = 100
WITHHELD = "the cause is shown only to its author and the organiser"


class Player(BaseModel):
    """An active entry, or a house strategy."""

    id: int
    name: str
    entrant_id: str | None
    entrant: str | None
    round_id: str | None = None
    """The round in which it met all who were there before. None if it was alone."""
    since: int = 0
    """The version that first ranked it. A pairing was played in its later entry's round."""
    met: dict[int, str] = {}
    """In place of `round_id`, a slow entry's round with each rival."""
    stopped: Standing | None = None
    """How it passed the work limit. It then meets nobody, while that rival is ranked."""
    stopped_by: int | None = None

    @property
    def round_ids(self) -> set[str]:
        return {*self.met.values(), *filter(None, [self.round_id])}

    @property
    def holder(self) -> str | int:
        """Whose place it is."""
        return self.entrant_id or self.id

    @property
    def entry_id(self) -> int | None:
        return self.id if self.entrant_id else None


class Board(BaseModel):
    version: int
    final: bool = False
    players: list[Player] = Field(validation_alias=AliasChoices("players", "seats"))
    """By name. The disqualified stay and go on playing, so they can return at once."""
    disqualified: dict[str, str] = {}
    """The reasons, by entrant."""
    rows: list[Row]
    """As the staff see them."""

    @cached_property
    def by_id(self) -> dict[int, Player]:
        return {player.id: player for player in self.players}

    @cached_property
    def by_name(self) -> dict[str, Player]:
        return {player.name: player for player in self.players}

    @cached_property
    def by_holder(self) -> dict[str | int, Player]:
        return {player.holder: player for player in self.players}

    @cached_property
    def standings(self) -> dict[int, Row]:
        return {self.by_name[row.name].id: row for row in self.rows}

    @cached_property
    def failures(self) -> dict[int, Row]:
        return {entry_id: row for entry_id, row in self.standings.items() if row.status == "failed"}

    @cached_property
    def round_ids(self) -> set[str]:
        return set().union(*(player.round_ids for player in self.players))

    @cached_property
    def _public_json(self) -> list[bytes]:
        return [to_json(_seen(row, is_named=False, is_shown=False)) for row in self.rows]

    def _sees(self, row: Row, contest: Record, viewer: Caller | None) -> tuple[bool, bool]:
        """Whether the viewer sees the row's entrant, and whether it has an error that they see."""
        entrant_id = self.by_name[row.name].entrant_id
        is_shown = row.error is not None and contest.shows(viewer, entrant_id)
        return contest.names(viewer, entrant_id), is_shown

    def seen(self, row: Row, contest: Record, viewer: Caller | None) -> Row:
        return _seen(row, *self._sees(row, contest, viewer))

    def page_json(
        self, contest: Record, viewer: Caller | None, start: int, limit: int, next_page: str | None
    ) -> bytes:
        """A `Leaderboard`. Only the rows of which this viewer sees more are rendered again."""
        part = slice(start, start + limit)
        items = (
            to_json(_seen(row, *sees)) if any(sees := self._sees(row, contest, viewer)) else public
            for row, public in zip(self.rows[part], self._public_json[part], strict=True)
        )
        rest = {"next": next_page, "version": self.version, "final": self.final}
        tail = to_json(rest | {"total": len(self.rows)})[1:]
        return b'{"items":[%b],%b' % (b",".join(items), tail)


def _seen(row: Row, is_named: bool, is_shown: bool) -> Row:
    hidden: dict[str, object] = {} if is_named else {"entrant": None}
    if row.error and not is_shown:
        hidden |= {"error": WITHHELD, "fault": None}
    return row.model_copy(update=hidden) if hidden else row


def load(database: Database, contest: Record, version: int | None = None) -> Board:
    """The contest's current board, or a recent one."""
    wanted = contest.board_version if version is None else version

    def read() -> tuple[Board, int]:
        try:
            content = records.stored(
                database, boards.c.content, contest_id=contest.id, version=wanted
            )
        except NotFoundError:
            if version is None:
                raise
            cause = "that version of the leaderboard is not kept: begin again at the first page"
            raise ConflictError(cause, "version") from None
        board = Board(**blobs.decode(content)[0])
        return board, 4000 * len(board.players)

    return cache.kept((contest.id, "board", wanted), read)


def save(connection: Connection, contest_id: str, board: Board) -> None:
    """Make it the current one. The contest must be locked."""
    row = {"contest_id": contest_id, "version": board.version, "content": blobs.encode(board)}
    connection.execute(insert(boards), row)
    old = boards.c.version <= board.version - VERSIONS_KEPT
    connection.execute(delete(boards).filter_by(contest_id=contest_id).where(old))
    records.change(connection, contest_id, board_version=board.version)
    signal(connection, contest_id)
