"""The editor in which an entrant writes, tries and submits a strategy."""

from typing import Any, NamedTuple

from fastapi import Response

from app.api.dependencies import Db
from app.api.routing import Router
from app.engine.games import Matrix
from app.formats.outline import outline
from app.services.contests import boards, entries, lifecycle, records
from app.web.contests import Found
from app.web.rendering import Visiting

router = Router()

HEAD = "def strategy(mine, theirs, memory, game):\n"
PROGRAMS = {
    "copy the opponent": f"""{HEAD}\
    # Called once a turn. `theirs` lists their actions so far.
    if theirs and theirs[-1] in game.actions:
        return theirs[-1]
    return game.actions[0]
""",
    "answer their favourite move": f"""from collections import Counter


{HEAD}\
    if not theirs:
        return game.actions[0]
    seen = memory.setdefault("seen", Counter())
    seen[theirs[-1]] += 1
    favourite = seen.most_common(1)[0][0]
    return max(game.actions, key=lambda action: game.payoff(action, favourite))
""",
    "play at random": f"import random\n\n\n{HEAD}    return random.choice(game.actions)\n",
}


class Draft(NamedTuple):
    title: str
    text: str


def _draft(title: str, definition: dict[str, Any]) -> Draft:
    if definition["kind"] == "python":
        return Draft(title, definition["source"])
    return Draft(title, outline(definition, longest=None) + "\n")


def starters(game: Matrix, allowed_kinds: list[str] | None) -> list[Draft]:
    """Each one plays from either seat."""
    found: dict[str, dict[str, Any]] = {
        f"Python: {title}": {"kind": "python", "source": text} for title, text in PROGRAMS.items()
    }
    if common := [action for action in game.actions[0] if action in game.actions[1]]:
        kind, harsh = common[0], common[-1]
        states = {
            "calm": {"play": kind, "next": {harsh: "cross", "*": "calm"}},
            "cross": {"play": harsh, "next": {"*": "calm"}},
        }
        found["JSON: a state machine"] = {"kind": "automaton", "start": "calm", "states": states}
        found["JSON: a cycle"] = {"kind": "cycle", "play": [kind, kind, harsh]}
        found["JSON: one action"] = {"kind": "constant", "play": kind}
    found["JSON: a learner"] = {"kind": "hedge"}
    if allowed_kinds is not None:
        found = {title: each for title, each in found.items() if each["kind"] in allowed_kinds}
        missing = set(allowed_kinds) - {each["kind"] for each in found.values()}
        found |= {f"JSON: {name}": {"kind": name} for name in sorted(missing)}
    return [_draft(title, definition) for title, definition in found.items()]


@router.get("/contests/{name}/submit")
def submit_page(visit: Visiting, database: Db, contest: Found) -> Response:
    drafts = starters(records.rules(database, contest).game, contest.allowed_kinds)
    player = visit.viewer and boards.load(database, contest).by_holder.get(visit.viewer.id)
    entry = entries.get(database, contest, visit.viewer, player.id) if player else None
    if entry and entry.definition:
        drafts.insert(0, _draft(f"Your entry, version {entry.version}", entry.definition))
    latest = visit.viewer and entries.latest_own(database, contest, visit.viewer)
    if latest and latest.status == "failed":
        failed = entries.get(database, contest, visit.viewer, latest.id).definition
        assert failed
        drafts.insert(1, _draft(f"Your version {latest.version}, which failed", failed))
    return visit.page(
        "submit",
        contest=lifecycle.show(database, contest, visit.viewer),
        drafts=drafts,
        entry=entry,
    )
