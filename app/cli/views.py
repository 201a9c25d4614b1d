"""What more than one command shows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text

from app.cli import terminal
from app.cli.conditions import CONDITIONS
from app.cli.terminal import line, safe, shown
from app.client.answers import Fault, History, Tournament
from app.digits import written

# Blue and yellow first, which colour-blind readers can tell apart.
COLOURS = ("blue", "yellow", "magenta", "cyan", "green", "red")
WIDEST, WIDEST_LABEL = 120, 24
FAULT_TURNS = 30


def heading(tournament: Tournament) -> Text:
    turns, prob_end = tournament["turns"], tournament["prob_end"]
    about = [
        tournament["game"],
        turns and f"{'up to ' if prob_end else ''}{turns:,} turns",
        f"{tournament['repetitions']:,} repetitions",
        *(
            f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"
            for name, value in tournament.items()
            if name in CONDITIONS.keys() - {"turns", "repetitions"}
            and value != CONDITIONS[name]["default"]
        ),
        tournament["seed"] is not None and f"seed {tournament['seed']}",
    ]
    name = f" ({tournament['name']})" if tournament["name"] else ""
    title = line((f"Tournament {tournament['id']}{name}", "bold"))
    return title + "\n" + line(", ".join(str(fact) for fact in about if fact)) + "\n"


def standings(rows: Sequence[Mapping[str, Any]]) -> RenderableType:
    """Of a tournament, or of a leaderboard with its further columns."""
    places = terminal.decimals(
        [row["score"] for row in rows], intervals=[row["score_interval"] for row in rows]
    )
    shown_rows = (
        {
            **row,
            "95% interval": " to ".join(
                written(end, places) for end in row["score_interval"] or ()
            ),
            "entry": row.get("entry_id"),
            "moved": (row.get("movement") and f"{row['movement']:+}") or None,
            "score": "failed"
            if row["status"] == "failed"
            else terminal.figure(row["score"], places),
        }
        for row in rows
    )
    columns = ("rank", "moved", "name", "entrant", "entry", "score", "95% interval")
    # A leaderboard has no room for the counts of matches.
    counts = () if rows and "entrant" in rows[0] else ("wins", "draws", "losses")
    errors = (line((f"{row['name']}: ", "red"), row["error"]) for row in rows if row["error"])
    return Group(terminal.records(shown_rows, *columns, *counts), *errors)


def along_time(start: int, tracks: Sequence[tuple[str, Sequence[str]]]) -> RenderableType:
    """Labelled rows with a cell for each turn, wrapped into bands."""
    labels = [line((label, "bold")) for label, _ in tracks]
    margin = min(max(label.cell_len for label in labels), WIDEST_LABEL)
    for label in labels:
        label.truncate(margin, overflow="ellipsis", pad=True)
    names = sorted({name for _, track in tracks for name in track})
    width = max((cell_len(safe(name)) for name in names), default=1)
    step = width if width == 1 else width + 1
    cells = {name: line((name, COLOURS[n % len(COLOURS)])) for n, name in enumerate(names)}
    for cell in cells.values():
        cell.pad_right(step - cell.cell_len)
    fit = max((min(terminal.out.width, WIDEST) - margin - 2) // step, 1)
    fit -= fit % 10 if fit > 10 else 0

    def bands() -> Iterator[Text]:
        for first in range(0, len(tracks[0][1]), fit):
            yield line(" " * (margin + 2), (f"turn {start + first}", "dim"))
            for label, (_, track) in zip(labels, tracks, strict=True):
                yield Text.assemble(label, "  ", *map(cells.__getitem__, track[first:][:fit]))

    return Group(*bands())


def history(played: History) -> RenderableType:
    tracks, legend = [], []
    for name, actions, experts in zip(
        played["players"], played["actions"], played["experts"], strict=True
    ):
        if actions and actions[0] is not None:
            tracks.append((name, [shown(action).replace(", ", ">") for action in actions]))
        if experts:
            numbers = {expert: str(n) for n, expert in enumerate(sorted(set(experts)), start=1)}
            tracks.append(("  expert", [numbers[expert] for expert in experts]))
            listed = ", ".join(f"{number} {expert}" for expert, number in numbers.items())
            legend.append(line((f"Experts of {name}: {listed}", "dim")))
    return Group(along_time(played["start"], tracks), *legend) if tracks else Group()


def printed(text: str) -> RenderableType:
    indented = "  " + terminal.safe_lines(text.rstrip("\n")).replace("\n", "\n  ")
    return Group(line(("It printed:", "bold")), Text(indented)) if text else Group()


def fault(failure: Fault, sources: Mapping[str, str]) -> RenderableType:
    parts: list[RenderableType] = []
    number, where = failure["line"], f"On turn {failure['turn']}"
    # With several programs, the fault does not say whose it is.
    if number and len(sources) == 1:
        ((file, source),) = sources.items()
        parts.append(line((f"{where}, at {file}:{number}: ", "bold"), failure["cause"]))
        for n, text in list(enumerate(source.split("\n"), start=1))[max(number - 3, 0) : number]:
            mark, style = (">", "red") if n == number else (" ", "dim")
            parts.append(line((f"{mark}{n:4} | {text.expandtabs(4)}", style)))
    else:
        at = f", at line {number}" if number else ""
        parts.append(line((f"{where}{at}: ", "bold"), failure["cause"]))
    if mine := failure["mine"][-FAULT_TURNS:]:
        tracks = [("mine", mine), ("theirs", failure["theirs"][-FAULT_TURNS:])]
        parts.append(along_time(failure["turn"] - len(mine), tracks))
    return Group(*parts, printed(failure["printed"]))
