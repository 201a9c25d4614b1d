"""Road networks in the TNTP format of Transportation Networks for Research."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from app.engine.games.routes import useful_edges
from app.errors import InvalidError
from app.formats.decoding import decode
from app.formats.text import DECIMAL, WHOLE, refusal, refusal_at, shown, too_large
from app.limits import EDGES, MAGNITUDE

_SETTING = re.compile(
    r"^[^\S\n]*+<(NUMBER OF LINKS|FIRST THRU NODE)>[^\S\n]*+([^~\n]*)", re.MULTILINE | re.I | re.A
)
# Any line that is neither blank, a comment nor metadata, up to its comment.
_LINK = re.compile(r"^[^\S\n]*+([^\s~<][^~\n]*)", re.MULTILINE)
# As Python, MATLAB, R, Java and Microsoft's C write it.
_INFINITY = re.compile(r"\+?(?:inf|infinity|∞|1\.#inf0*)", re.IGNORECASE)
_FREE_FLOW_TIME = 4
_MOST_FIELDS = 100
_MOST_NAMED = 10


def read_tntp(data: bytes, source: str, target: str) -> dict[str, Any]:
    """`{"game", "costs", "notes"}`, with an edge and a free-flow time per open link, in order."""
    text, notes = decode(data)
    settings = _settings(text)
    links = list(_links(text))
    edges = [edge for edge, time in links if time < math.inf]
    costs = [time for _, time in links if time < math.inf]
    closed = [edge for edge, time in links if time == math.inf]

    last_line = text.rstrip().count("\n") + 1
    declared = settings.get("NUMBER OF LINKS", len(links))
    if declared != len(links):
        cause = f"<NUMBER OF LINKS> is {declared:,}, but the file ends after {len(links):,} links"
        raise refusal(cause, last_line)
    if not links:
        raise refusal("the file ends without any link", last_line)

    nodes = {node for edge, _ in links for node in edge}
    first_thru = settings.get("FIRST THRU NODE", 0)
    # Files number their nodes from 1 and say 1 for "no restriction", even if there is a node 0.
    terminals = {node for node in nodes if first_thru > 1 and int(node) < first_thru}
    for place, node in (("source", source), ("target", target)):
        if node not in nodes:
            span = f"{min(nodes, key=int)} to {max(nodes, key=int)}"
            raise InvalidError(f"no link touches node {shown(node)}; nodes run from {span}", place)
    _check_route(edges, closed, source, target, terminals)
    terminals &= {node for edge in edges for node in edge}

    game = {"kind": "shortest_path", "edges": edges, "source": source, "target": target}
    if closed:
        notes.append(_closed_note(closed))
    if terminals:
        game["terminals"] = sorted(terminals, key=int)
        notes.append(f"Nodes below FIRST THRU NODE, {first_thru}, may only start or end a path.")
    if "NUMBER OF LINKS" not in settings:
        notes.append("Without <NUMBER OF LINKS>, a file that was cut short cannot be noticed.")
    return {"game": game, "costs": costs, "notes": notes}


def _closed_note(closed: list[list[str]]) -> str:
    named = ", ".join(f"{tail} to {head}" for tail, head in closed[:_MOST_NAMED])
    if len(closed) > _MOST_NAMED:
        named += f" and {len(closed) - _MOST_NAMED:,} more"
    return (
        f"Left out the closed links, whose free-flow time is infinite: {named}. "
        "Edge indices count only the open links."
    )


def _settings(text: str) -> dict[str, int]:
    settings = {}
    for match in _SETTING.finditer(text):
        name, value = match[1].upper(), match[2].strip()
        if not WHOLE.fullmatch(value):
            cause = f"<{name}> must be a whole number, not {shown(value)}"
            raise refusal_at(cause, text, match.start(2))
        if name in settings:
            raise refusal_at(f"<{name}> is given twice", text, match.start())
        settings[name] = int(value)
    EDGES.check(settings.get("NUMBER OF LINKS", 0), "<NUMBER OF LINKS>")
    return settings


def _links(text: str) -> Iterator[tuple[list[str], float]]:
    width = 0
    for count, match in enumerate(_LINK.finditer(text), 1):
        try:
            EDGES.check(count)
            link, _, after = match[1].partition(";")
            if after.strip():
                raise InvalidError(f"a link ends at its semicolon, but {shown(after)} follows")
            fields = link.split(maxsplit=_MOST_FIELDS)
            width = width or len(fields)
            yield _link(fields, width)
        except InvalidError as error:
            raise refusal(error.cause, text.count("\n", 0, match.start()) + 1) from None


def _link(fields: list[str], width: int) -> tuple[list[str], float]:
    if len(fields) <= _FREE_FLOW_TIME:
        raise InvalidError(
            "a link needs a tail, head, capacity, length and free-flow time, and "
            f"{shown(' '.join(fields))} is cut short; a comment starts with ~"
        )
    for node in fields[:2]:
        if not WHOLE.fullmatch(node):
            raise InvalidError(f"{shown(node)} is not a node's number; a comment starts with ~")
    if len(fields) != width:
        raise InvalidError(f"this link has {len(fields)} fields, and the first has {width}")
    edge, time = [str(int(node)) for node in fields[:2]], fields[_FREE_FLOW_TIME]
    if _INFINITY.fullmatch(time):
        return edge, math.inf
    if not DECIMAL.fullmatch(time):
        raise InvalidError(f"the free-flow time {shown(time)} is not a number")
    if float(time) < 0:
        raise InvalidError(f"the free-flow time {shown(time)} is negative")
    if float(time) > MAGNITUDE.most:
        raise InvalidError(too_large(time))
    return edge, float(time)


def _check_route(
    edges: list[list[str]], closed: list[list[str]], source: str, target: str, terminals: set[str]
) -> None:
    if source == target:
        raise InvalidError("the target must differ from the source", "target")
    if _reaches(edges, source, target, terminals):
        return
    cause = f"node {target} cannot be reached from node {source}"
    if _reaches(edges + closed, source, target, terminals):
        cause += " without a closed link, whose free-flow time is infinite"
    elif _reaches(edges, source, target, set()):
        cause += " without passing through a node below FIRST THRU NODE"
    raise InvalidError(cause, "target")


def _reaches(edges: list[list[str]], source: str, target: str, terminals: set[str]) -> bool:
    nodes, ends = np.unique(edges, return_inverse=True)
    if not {source, target} <= set(nodes.tolist()):
        return False
    start, end = nodes.searchsorted([source, target]).tolist()
    return bool(
        useful_edges(ends.reshape(-1, 2), np.isin(nodes, list(terminals)), start, end).any()
    )
