"""Each command, against a real server."""

import json
import socket
import stat
import sys
from pathlib import Path

import pytest
import typer

from app.cli import COMMANDS, cli

COPIER = "def strategy(mine, theirs, memory, game):\n    return theirs[-1] if theirs else 'C'\n"
CRASHER = """def strategy(mine, theirs, memory, game):
    print("[red]turn\\x1b[2J", len(mine))
    return "C" if len(mine) < 3 else 1 / 0
"""
CYCLE = {"kind": "cycle", "play": ["C", "C", "D"]}


def file(name, content, encoding="utf-8"):
    text = content if isinstance(content, str) else json.dumps(content)
    Path(name).write_bytes(text.encode(encoding))
    return name


def scores(ran):
    return {row["name"]: row["score"] for row in ran.json["standings"]}


def test_every_command_that_calls_a_server_has_json(arena):
    root = typer.main.get_command(cli)
    for name in COMMANDS.keys() - {"demo", "serve", "worker", "prepare"}:
        found = root.get_command(None, name)
        for each in getattr(found, "commands", [""]):
            assert "--json" in arena(name, *filter(None, [each]), "--help").out
    assert "'standings'" in arena("standing", code=2).err


def test_players_come_from_names_and_from_files_saved_on_windows(arena):
    program = file("my.py", COPIER.replace("\n", "\r\n"), "utf-8-sig")
    cycle = file("Cycle.JSON", CYCLE, "utf-16")
    ran = arena("run", "TFT", program, cycle, "--opponent", "Always Defect", "--turns", 3, "--json")
    assert scores(ran) == pytest.approx({"tit-for-tat": 2 / 3, "my": 2 / 3, "Cycle": 1 / 3})
    assert ran.err == ""


def test_other_encodings_are_read_and_a_guess_is_noted(arena):
    latin = '{"name": "Zoé", "definition": {"kind": "constant", "play": "C"}}'
    players = file("wide.py", COPIER, "utf-16"), file("latin.json", latin, "cp1252")
    ran = arena("run", *players, "--json")
    assert scores(ran) == {"wide": 3, "Zoé": 3}
    assert "latin.json: Read the file as Windows-1252" in ran.err


def test_a_manifest_plays_again_and_options_override_it(arena):
    first = arena("run", "random", "sea", "--noise", 0.1, "--turns", 30, "--json")
    arena("export", "manifest", "-o", "again.json")
    assert scores(arena("run", "again.json", "--json")) == scores(first)
    changed = arena("run", "again.json", "grudger", "--noise", 0, "--json").json["tournament"]
    assert (changed["noise"], changed["turns"], changed["player_count"]) == (0, 30, 3)


def test_results(arena):
    id = arena("run", "alternator", "tit-for-tat", "hedge", "--turns", 8, "--no-wait").out.strip()
    assert arena("tournaments", "wait", id).out == arena("standings").out
    assert "CDCDCDCD" in (moves := arena("match", "alternator", "tit-for-tat").out)
    assert "CCDCDCDC" in moves
    match = arena("matches", "hedge", "alternator", "-t", id, "--json").json[3]
    assert arena("match", "hedge", "alternator", "--repetition", 3, "--json").json["match"] == match
    assert "Experts of hedge" in arena("match", match["id"]).out
    assert "first 2" in arena("matches", "--limit", 2).err
    assert "Policy regret" in arena("regret").out
    assert "Score alone" in arena("regret", "--experts").out
    assert len(arena("export", "standings").out.splitlines()) == 4
    assert json.loads(arena("export", "matches", "--json").out.splitlines()[0])["turns"] == 8
    assert id in arena("tournaments", "list").out
    assert "finished" in arena("tournaments", "show").out
    assert "already finished" in arena("tournaments", "cancel", id, code=1).err
    arena("tournaments", "delete", id)
    arena("export", "matches", id, "-o", file("kept.csv", "kept"), code=4)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("kept.csv", "kept")]


def test_payoffs_outcomes_and_evolution(arena):
    def row(name, *command):
        lines = map(str.split, arena(*command).out.splitlines())
        return next(cells[1:] for cells in lines if cells[:1] == [name] and cells[1][0].isdigit())

    arena("run", "always-defect", "tit-for-tat", "--turns", 10)
    assert row("tit-for-tat", "payoffs") == ["0.9000", "3.0000"]
    assert arena("payoffs", "--top", 1, "--json").json["rows"] == ["always-defect"]
    assert row("tit-for-tat", "outcomes")[0] == "0.1000"
    shares = row("tit-for-tat", "evolution", "replicator", "--duration", 100)
    assert (shares[0], shares[-1]) == ("0.5000", "1.0000")
    neutral = ("evolution", "fixation", "--selection", 0, "--population", 4)
    assert row("tit-for-tat", *neutral) == ["0.2500"] * 2
    assert arena(*neutral, "--player", "tit-for-tat", "--json").json["names"] == ["tit-for-tat"]


@pytest.mark.parametrize("name", ["[bold]x[/nope] :smile:", "=1+1 <script>", "a\x1b[2J\x9b\u202eb"])
def test_a_name_stays_text(arena, name):
    player = file("odd.json", {"name": name, "definition": {"kind": "hedge"}})
    shown = [
        arena("run", player, "random", "--turns", 3, "--name", name).out,
        *(arena(*command).out for command in (["regret"], ["matches"], ["match", name, "random"])),
        *(
            arena(*command).out
            for command in (["payoffs"], ["outcomes"], ["evolution", "fixation"])
        ),
        arena("tournaments", "show").out,
        arena("run", f"{name}!", code=1).err,
    ]
    for text in shown:
        assert ascii(name)[1:-1] in text
        assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.py", None, "No such file"),
        ("comma.json", b'{\r\n"kind": "cycle",\r\n oops}', "line 3, column 2"),
        ("empty.json", b"", "line 1, column 1"),
        ("list.json", b"[]", "a JSON object"),
        ("deep.json", b"[" * 100_000, "cannot be read"),
        ("other.json", b"{}", 'has a "kind"'),
        ("roster.json", b'{"players": 3}', "should be a list"),
        ("typo.json", b'{"players": ["random"], "self": 1}', "self: there is no such field"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(arena, name, content, cause):
    if content is not None:
        Path(name).write_bytes(content)
    ran = arena("run", name, code=1)
    assert ran.err.startswith(f"error: {name}: ")
    assert cause in ran.err


def test_exit_codes(arena, monkeypatch):
    refused = arena("run", "random", "--noise", 2, "--json", code=1)
    assert (refused.out, json.loads(refused.err)["errors"][0]["field"]) == ("", "noise")
    arena("standings", "--url", "nonsense", code=2)
    arena("standings", "--key", "ü", code=2)
    arena("games", "show", "\udcff", code=2)
    assert "ARENA_KEY" in arena("run", "random", "--key", "", code=3).err
    arena("leaderboard", "no such contest", code=4)
    endless = ("random", "hedge", "--turns", 10**8, "--repetitions", 20, "--no-wait")
    arena("tournaments", "cancel", id := arena("run", *endless).out.strip())
    arena("tournaments", "wait", id, code=6)
    monkeypatch.setattr("app.client.connection.FIRST_PAUSE_SECONDS", 0)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"no answer from {url}" in arena("standings", "--url", url, code=5).err


def test_definitions_and_analyses(arena):
    arena("strategies", "add", file("cli-cycle.json", CYCLE))
    arena("strategies", "add", "cli-cycle.json", code=1)
    assert "version 2" in arena("strategies", "add", "cli-cycle.json", "--new-version").out
    assert json.dumps(CYCLE) in arena("strategies", "show", "cli-cycle").out
    assert "cli-cycle" in arena("strategies", "search", "cli-cy").out
    long_run = arena("analyse", "long-run", "cli-cycle.json", "always-cooperate", "--json")
    assert long_run.json["payoffs"] == pytest.approx([11 / 3, 2])
    assert "602" in arena("analyse", "best-response", "grudger").out
    arena("strategies", "delete", "cli-cycle")
    arena("games", "nfg", "prisoners-dilemma", "-o", "cli-game.nfg")
    arena("games", "add", "cli-game.nfg")
    assert "0, 5" in arena("games", "show", "cli-game").out
    arena("games", "delete", "cli-game")
    pair = ("always-defect", "always-cooperate", "--json")
    assert scores(arena("run", *pair, "--game", "cli-game.nfg"))["always-defect"] == 5


def test_what_is_imported_can_be_played(arena):
    assert "costs.csv: line 2" in arena("import", "csv", file("costs.csv", "a,b\n1\n"), code=1).err
    table = file("costs.csv", "a\tb\n1\t0,25\n1\t0,75\n", "utf-16")
    arena("import", "csv", table, "--encoding", "utf-16", "--delimiter", "tab", "-o", "costs.json")
    bus = file("b.json", {"kind": "constant", "play": "b"})
    against = ("--game", "costs.json", "--opponent", "costs.json")
    assert scores(arena("run", bus, *against, "--json")) == {"b": 0.5}
    assert "bb" in arena("match", "b", "costs").out
    roads = file("roads.tntp", "<END OF METADATA>\n1 2 9 9 1 ;\n2 3 9 9 2 ;\n")
    assert arena("import", "tntp", roads, "--source", 1, "--target", 3).json["costs"] == [1, 2]
    arena("import", "axelrod", file("a.json", {"four_vector": [1, 1, 1, 1]}), "-o", "kind.json")
    assert scores(arena("run", "kind.json", "tit-for-tat", "--json"))["kind"] == 3


def test_keys(arena):
    made = arena("keys", "create", "cli", "--role", "organiser", "--json").json
    key = arena("keys", "rotate", made["id"]).out.strip()
    assert "organiser" in arena("keys", "whoami", "--key", key).out
    enrol = ("keys", "class", "cli", file("class.txt", "Ada\r\nAlan\r\n"), "--key", key, "-o")
    arena(*enrol, "missing/keys.csv", code=1)
    arena(*enrol, "keys.csv")
    arena(*enrol, "keys.csv", code=1)
    assert Path("keys.csv").read_text("utf-8").count(",arena_") == 2
    if sys.platform != "win32":
        assert stat.S_IMODE(Path("keys.csv").stat().st_mode) == 0o600
    assert "Alan" in arena("keys", "list", "--class", "cli").out
    arena("keys", "revoke", made["id"])
    arena("keys", "whoami", "--key", key, code=3)


def test_a_contest_from_start_to_end(arena):
    name = "cli [b]contest"
    rules = ("--house", "always-cooperate", "--turns", 50, "--joinable", "--quota", 0)
    contest = arena("contests", "create", name, *rules, "--json").json
    assert contest["quota"] is None
    arena("contests", "change", name, "--closes-at", "soon", code=2)
    changed = arena("contests", "change", name, "--closes-at", "2999-01-01T12:00+02:00")
    assert "2999-01-01T10:00:00Z" in changed.out
    student = ("--key", arena("join", name, contest["join_code"], "Ada").out.strip())

    refusal = arena("submit", name, file("bad.py", CRASHER), *student, code=1).err
    for part in ("bad.py:3", "ZeroDivisionError", "else 1 / 0", "CCC", "[red]turn\\x1b[2J 3"):
        assert part in refusal
    late = file("late.py", CRASHER.replace("< 3", "< 40"))
    assert "On turn 40, at late.py:3" in arena("practise", name, late, *student, code=6).out
    assert "On turn 40, at late.py:3" in arena("submit", name, late, *student, code=1).err
    assert "Score 3.0000" in arena("practise", name, file("good.py", COPIER), "--moves").out
    submitted = arena("submit", name, "good.py", "--name", "Ada", *student).out
    assert "Ada, ranks 1 with a score of 3.0000" in submitted

    entry = arena("contests", "entries", name, "--mine", *student, "--json").json[-1]["id"]
    assert "def strategy" in arena("contests", "entry", name, entry, *student).out
    assert "C" * 50 in arena("match", "--contest", name, "Ada", "always-cooperate", *student).out
    assert arena("contests", "identical", name, "--json").json == []
    arena("contests", "disqualify", name, entry, *student, code=3)
    assert "Disqualified Ada" in arena("contests", "disqualify", name, entry).out
    arena("contests", "reinstate", name, entry)
    assert "--yes" in arena("contests", "close", name, code=2).err
    final = arena("contests", "close", name, "--yes").out
    assert f"{name} (final)" in final
    assert arena("leaderboard", name).out == final
    assert arena("leaderboard", name, "--watch").out == arena("leaderboard", name, "--key", "").out
    assert arena("contests", "reveal", name, "--json").json["revealed"]
    assert "Ada" in arena("contests", "grades", name, "--json").json[0].values()
    assert name in arena("contests", "list").out
    arena("contests", "delete", name, "-y")
    arena("contests", "show", name, code=4)
