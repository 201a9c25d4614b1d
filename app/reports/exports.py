"""A tournament as files. The large ones come in pieces, a tile at a time."""

from collections.abc import Iterable, Iterator
from functools import partial

from app.formats.exports.match_rows import HEADER, MatchRows
from app.formats.exports.transcripts import Transcriber
from app.formats.spreadsheet import Cell, csv_lines
from app.reports.results import Results
from app.reports.standings import standings

PIECE_BYTES = 2**20
STANDING_COLUMNS = (
    *("rank", "name", "status", "score", "score_low", "score_high", "median_score"),
    *("score_difference", "wins", "draws", "losses", "error"),
)


def standings_csv(results: Results) -> Iterator[bytes]:
    rows: list[list[Cell]] = []
    for standing in standings(results):
        low, high = standing.score_interval or (None, None)
        fields = dict(standing, score_low=low, score_high=high)
        rows.append([fields[column] for column in STANDING_COLUMNS])
    yield "".join(csv_lines(STANDING_COLUMNS, rows)).encode()


def matches_csv(results: Results) -> Iterator[bytes]:
    rows = MatchRows(results.layout)
    yield HEADER
    for scores in results.all_scores():
        yield from rows.of(scores)


def histories_jsonl(results: Results) -> Iterator[bytes]:
    transcriber = Transcriber(results.layout)
    for batch, scores in zip(results.entrant_batches(), results.all_scores(), strict=True):
        yield from _in_pieces(transcriber.lines(scores, partial(results.chunks, batch)))


def _in_pieces(lines: Iterable[bytes]) -> Iterator[bytes]:
    piece, size = [], 0
    for line in lines:
        piece.append(line)
        size += len(line)
        if size >= PIECE_BYTES:
            yield b"".join(piece)
            piece, size = [], 0
    yield b"".join(piece)
