"""A row for each student, for the organiser's spreadsheet."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from app.formats.spreadsheet import Cell, csv_lines
from app.services.contests import boards, entries
from app.services.contests.records import Record
from app.services.people import keys
from app.services.people.access import Caller
from app.storage.database import Database

HEADER = (
    *("entrant", "key_id", "status", "rank", "rank_among_entrants", "score", "score_low"),
    *("score_high", "entry", "entry_id", "submitted_at", "submissions", "note", "leaderboard"),
    *("student_id", "email"),
)


def csv(database: Database, contest: Record, caller: Caller) -> Iterator[str]:
    """Best first, and then the disqualified and those of the class who have no entry."""
    contest.must_be_run_by(caller, "download the grades")
    board = boards.load(database, contest)
    submitted = defaultdict(list)
    with database.read() as connection:
        in_class = keys.members(connection, contest.owner_id, contest.class_name or contest.name)
        details = keys.details(connection, caller)
        for entry in connection.execute(entries.of(contest)):
            submitted[entry.entrant_id].append(entry)
    names = {key.id: key.name for key in in_class}
    names |= {key_id: own[0].entrant for key_id, own in submitted.items()}
    ranks = [row.rank for row in board.rows if row.entrant is not None]

    def cells(key_id: str) -> dict[str, Cell]:
        own = submitted[key_id]
        found: dict[str, Cell] = {
            "entrant": names[key_id],
            "key_id": key_id,
            "status": "not ranked" if own else "no entry",
            "submissions": len(own),
            "leaderboard": "final" if board.final else "live",
            **details.get(key_id, {}),
        }
        if player := board.by_holder.get(key_id):
            created_at = next(entry.created_at for entry in own if entry.id == player.id)
            found |= {"entry": player.name, "entry_id": player.id}
            found["submitted_at"] = created_at.isoformat(timespec="seconds")
        if key_id in board.disqualified:
            found |= {"status": "disqualified", "note": board.disqualified[key_id]}
        elif player:
            row = board.standings[player.id]
            found |= {"status": row.status, "rank": row.rank, "score": row.score, "note": row.error}
            found["rank_among_entrants"] = bisect_left(ranks, row.rank) + 1
            found["score_low"], found["score_high"] = row.score_interval or (None, None)
        return found

    table = [cells(key_id) for key_id in sorted(names, key=lambda key_id: (names[key_id], key_id))]
    table.sort(key=lambda found: float(found.get("rank") or "inf"))
    return csv_lines(HEADER, ([found.get(column) for column in HEADER] for found in table))
