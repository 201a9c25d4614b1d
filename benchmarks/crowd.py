"""Users who ask too much of one server. Each habit is one pass, and says what came of it."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx

from app.local import named

JSON = {"Content-Type": "application/json"}
DILEMMA = {"game": "prisoners-dilemma"}
PASS_SECONDS = 10
SLOW_AGAINST_ECHOES = """
if len(mine) < 8:
        return "DCCDCCDD"[len(mine)]
    if theirs[1:8] == mine[:7]:
        sum(n * n for n in range(7000))
    return "C"
"""
BUSY = "for _ in range(7000):\n        pass\n    return 'C'"

HABITS = {}


def habit(title):
    return lambda function: HABITS.setdefault(title, function)


def tree(depth):
    leaves = [
        tree(depth - 1) | {"name": f"expert {n}".ljust(24, ".")} for n in range(5 * bool(depth))
    ]
    return named("tree", "hedge", experts=leaves) if leaves else named("c", "constant", play="C")


class Crowd:
    def __init__(self, server, inputs, contest, stopping):
        self.server, self.inputs, self.contest, self.stopping = server, inputs, contest, stopping
        self.admin, self.nobody = server.api(), server.api(None)
        self.keys = {habit: self.new_key(title) for title, habit in HABITS.items()}
        # Made beforehand, so that the cores are the server's.
        vast = tree(0) | {"definition": {"kind": "hedge", "experts": [tree(7)] * 3}}
        self.tree = json.dumps(DILEMMA | {"player": vast, "opponent": "grudger"}).encode()
        self.json = json.dumps({"players": [{"name": "x" * 12}] * 1_000_000}).encode()
        self.brackets = b"[" + b"[]," * 11_000_000 + b"[]]"
        wordy = ["C" * 200, "D" * 200]
        game = inputs.game(2) | {"actions": [wordy, wordy]}
        coin = named("coin", "constant", play=dict.fromkeys(wordy, 0.5))
        self.wordy = self.admin.play([coin], game=game, turns=100_000, repetitions=1)
        experts = [named(f"e{n}", "constant", play="C") for n in range(100)]
        learner = named("learner", "hedge", experts=experts)
        long = {"opponents": ["random"], "turns": 2_000_000, "repetitions": 1, "regret": False}
        self.long = self.admin.play([learner], public=True, **long)

    def new_key(self, name):
        return self.admin.post("/v1/keys", json={"name": name[:200]}).json()

    def program(self, body, top=""):
        """With a text that has not been seen before."""
        head = f"# {self.inputs.random()}\nimport random\n{top}\n"
        return f"{head}def strategy(mine, theirs, memory, game):\n    {body.strip()}\n"

    def entry(self, name, body, top=""):
        return named(name, "python", source=self.program(body, top))

    def connect(self, stack, head):
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", self.server.port)))
        connection.sendall(f"{head}\r\nHost: localhost\r\n\r\n".encode())
        return connection

    def play_for_a_while(self, api, count, players, **settings):
        def post(_):
            body = DILEMMA | {"players": players()} | settings
            with suppress(httpx.TimeoutException):
                return api.post("/v1/tournaments", json=body, timeout=30)

        with ThreadPoolExecutor(count) as pool:
            answers = list(filter(None, pool.map(post, range(count))))
        self.stopping.wait(PASS_SECONDS)
        outcomes = [str(each.status_code) for each in answers if each.is_error]
        outcomes += ["given up"] * (count - len(answers))
        for path in (each.headers["Location"] for each in answers if each.is_success):
            outcomes.append(api.read(path)["status"])
            api.delete(path)
        return outcomes

    def submit(self, api, entry):
        answer = api.post(f"{self.contest}/entries", json=entry, headers={"Prefer": "wait=30"})
        shown = answer.json()
        self.stopping.wait(PASS_SECONDS / 2)
        return [(shown.get("standing") or shown)["status"]]


@habit("An entry that holds 10 MB")
def large_entry(crowd, api):
    return crowd.submit(api, crowd.entry("large", "return 'C'", "table = [0] * 2_500_000"))


@habit("An entry that is slow against some")
def slow_entry(crowd, api):
    return crowd.submit(api, crowd.entry("slow", SLOW_AGAINST_ECHOES))


@habit("Three tournaments of 90,000 turns of a slow program")
def long_slow_matches(crowd, api):
    settings = {"opponents": ["grudger"], "turns": 90_000, "repetitions": 1}
    return crowd.play_for_a_while(api, 3, lambda: [crowd.entry("busy", BUSY)], **settings)


@habit("45 tournaments of slow programs at once")
def many_slow_tournaments(crowd, api):
    return crowd.play_for_a_while(api, 45, lambda: [crowd.entry(name, BUSY) for name in "abc"])


@habit("A learner over 400 programs of 7 MB")
def large_learner(crowd, api):
    experts = [crowd.entry(f"e{n}", "return 'C'", "table = bytes(7_000_000)") for n in range(400)]
    return crowd.play_for_a_while(api, 1, lambda: [named("large", "hedge", experts=experts)])


@habit("A program against a window of 100,000 turns, 3,000 times")
def large_states(crowd, api):
    wide = named("wide", "discounted_frequency", window=100_000)
    settings = {"opponents": [wide], "repetitions": 3000, "noise": 0.05}
    return crowd.play_for_a_while(api, 1, lambda: [crowd.entry("nice", "return 'C'")], **settings)


@habit("100 refused submissions at once")
def refused_submissions(crowd, api):
    def submit(_):
        entry = crowd.entry("endless", "while True:\n        pass")
        with suppress(httpx.TimeoutException):
            return api.post(f"{crowd.contest}/entries", json=entry, timeout=30).status_code
        return "given up"

    with ThreadPoolExecutor(100) as pool:
        return list(pool.map(submit, range(100)))


@habit("No key: 24 MB of experts, 26 MB of JSON and 33 MB of brackets")
def large_bodies(crowd, _):
    sent = (
        ("/v1/analyses/long-run", crowd.tree, JSON),
        ("/v1/tournaments", crowd.json, JSON),
        ("/v1/imports/axelrod", crowd.brackets, {"Content-Type": "text/plain"}),
    )
    answers = [crowd.nobody.post(path, content=body, headers=kind) for path, body, kind in sent]
    crowd.stopping.wait(PASS_SECONDS / 2)
    return [answer.status_code for answer in answers]


@habit("No key: 40 uploads that stop a byte short")
def unfinished_uploads(crowd, _):
    head = f"POST /v1/imports/csv HTTP/1.1\r\nContent-Length: {len(crowd.brackets) + 1}"

    def send(connection):
        connection.settimeout(PASS_SECONDS)
        with suppress(OSError):
            connection.sendall(crowd.brackets)
            return "taken"
        return "kept waiting"

    with ExitStack() as stack, ThreadPoolExecutor(40) as pool:
        return list(pool.map(send, [crowd.connect(stack, head) for _ in range(40)]))


@habit("No key: six unread histories with 200-character actions")
def unread_histories(crowd, _):
    with ExitStack() as stack:
        head = f"GET {crowd.wordy}/matches/0/history?limit=100000 HTTP/1.1"
        connections = [crowd.connect(stack, head) for _ in range(6)]
        crowd.stopping.wait(PASS_SECONDS)
        return [each.recv(12).split()[1].decode() for each in connections]


@habit("No key: an analysis of `patient` against `patient`")
def large_analysis(crowd, _):
    patient = named("patient", "patient", patience=1000)
    question = DILEMMA | {"player": patient, "opponent": patient, "noise": 0.01}
    answer = crowd.nobody.post("/v1/analyses/long-run", json=question)
    crowd.stopping.wait(PASS_SECONDS / 2)
    return [answer.status_code]


@habit("No key: four abandoned traces")
def abandoned_traces(crowd, _):
    with ExitStack() as stack:
        for _ in range(4):
            crowd.connect(stack, f"GET {crowd.long}/matches/1/trace HTTP/1.1")
        time.sleep(1)
    crowd.stopping.wait(PASS_SECONDS / 2)
    return ["abandoned"] * 4


@habit("No key: 1,000 streams")
def many_streams(crowd, _):
    with ExitStack() as stack:
        head, connections = f"GET {crowd.contest}/events HTTP/1.1", []
        for _ in range(1000):
            connections.append(crowd.connect(stack, head))
            time.sleep(0.005)
        outcomes = [each.recv(12).split()[1].decode() for each in connections]
        crowd.stopping.wait()
    return outcomes


@habit("A key is revoked while its tournament plays")
def revoked_key(crowd, _):
    key = crowd.new_key("revoked")
    with crowd.server.api(key["key"]) as api:
        path = api.queue(["random", "grudger"], noise=0.05, turns=10**8)
    crowd.stopping.wait(PASS_SECONDS / 2)
    crowd.admin.delete(f"/v1/keys/{key['id']}")
    outcome = crowd.admin.read(path)["status"]
    crowd.admin.delete(path)
    return [outcome]
