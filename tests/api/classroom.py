"""A class on a server, with a secret planted in all that its student and its organiser store."""

import secrets

from app.local import named
from harness.servers import ADMIN_KEY
from tests.contests import bearer, program

ROLES = ("keyless", "stranger", "classmate", "owner", "other organiser", "organiser", "admin")
STAFF = {"organiser", "admin"}
SEED, LIVE_SEED, PAYOFF = 7_314_159_265, 8_271_828_182, 16_180_339_887
# No trial plays this, so a program that fails against it is accepted.
PROVOKING = {"kind": "cycle", "play": list("DDCDCCCDDDDCDCCDCCCCDDCD")}


def failing(prefix):
    """What it prints and raises is not in its source, so each is a secret of its own."""
    fail = f"print('{prefix}' + '-print')\n    raise KeyError('{prefix}' + '-error')"
    return program(
        f"if list(theirs) == {PROVOKING['play']}:\n    {fail}\nreturn 'C'  # {prefix}-source"
    )


def machine(state):
    return {
        "kind": "automaton",
        "start": state,
        "states": {state: {"play": "C", "next": {"*": state}}},
    }


def learner(prefix):
    return {
        "kind": "hedge",
        "experts": [
            {"name": f"{prefix}-expert", "definition": machine(f"{prefix}-state")},
            "grudger",
        ],
    }


class Classroom:
    """`readers` has each secret, and who may read it. The owner and the classmate are students."""

    def __init__(self, api):
        self.api, self.tag, self.readers = api, secrets.token_hex(4), {}
        self.keys = {"keyless": None, "admin": ADMIN_KEY}
        self._enrol()
        self._store()
        self._play()
        self._compete()

    def send(self, role, method, path, body=None, **query):
        """The status, and the headers with the body. Of a stream, its first event."""
        headers = bearer(self.keys[role]) if self.keys[role] else {}
        headers["Prefer"] = "wait=0" if method == "GET" else "wait=60"
        with self.api.stream(
            method, path, json=body, params=query or None, headers=headers
        ) as response:
            text = str(response.headers.multi_items())
            for line in response.iter_lines():
                text += line
                if line.startswith("data:"):
                    break
        return response.status_code, text

    def call(self, role, method, path, body=None):
        headers = bearer(self.keys[role]) | {"Prefer": "wait=60"}
        response = self.api.request(method, path, json=body, headers=headers)
        assert response.is_success, response.text
        return response.json()

    def _plant(self, readers, *planted):
        self.readers |= dict.fromkeys(map(str, planted), readers)

    def _enrol(self):
        for role in ("stranger", "other organiser", "organiser"):
            body = {"name": role, "role": "entrant" if role == "stranger" else "organiser"}
            self.keys[role] = self.call("admin", "POST", "/v1/keys", body)["key"]
        names = "name,id,email\nOlga Ownersson,90210417357,olga@example.edu\n"
        names += (
            "Carl Classmatov,90210417358,carl@example.edu\nSpare,90210417359,spare@example.edu\n"
        )
        made = self.call("organiser", "POST", "/v1/classes/c/keys", {"names": names})["keys"]
        self.keys |= {"owner": made[0]["key"], "classmate": made[1]["key"]}
        self.owner_id, self.spare_key_id = made[0]["id"], made[2]["id"]
        self._plant(STAFF | {"owner"}, "Ownersson")
        self._plant(STAFF | {"classmate"}, "Classmatov")
        self._plant(STAFF, "90210417357", "90210417358", "olga@example.edu", "carl@example.edu")

    def _store(self):
        self.game, self.graph = f"game-{self.tag}", f"graph-{self.tag}"
        self.strategy, self.learner = f"machine-{self.tag}", f"learner-{self.tag}"
        self.unasked = f"unasked-{self.tag}"
        payoffs = [[[3, 3], [0, PAYOFF]], [[PAYOFF, 0], [1, 1]]]
        self.matrix = {"kind": "matrix", "actions": [["C", "D"]] * 2, "payoffs": payoffs}
        edges = [["s", "own-node"], ["own-node", "t"], ["s", "t"]]
        roads = {"kind": "shortest_path", "edges": edges, "source": "s", "target": "t"}
        for plural, name, definition in (
            ("games", self.game, self.matrix),
            ("games", self.graph, roads),
            ("games", self.unasked, self.matrix),
            ("strategies", self.strategy, machine("own-state")),
            ("strategies", self.learner, learner("own")),
            ("strategies", self.unasked, failing("own")),
        ):
            body = {"name": name, "definition": definition, "description": "own-description"}
            self.call("owner", "POST", f"/v1/{plural}", body)
        parts = ("description", "state", "expert", "node", "source", "print", "error")
        self._plant(
            {"owner", "admin"},
            self.unasked,
            PAYOFF,
            f"{PAYOFF:,}",
            *(f"own-{part}" for part in parts),
        )

    def _play(self):
        def play(game, players, **settings):
            body = {"game": game, "players": players, "turns": 40, "repetitions": 1, "seed": SEED}
            played = self.call("owner", "POST", "/v1/tournaments", body | settings)
            assert played["status"] == "finished", played
            return played["id"]

        players = [
            {"name": "player", "definition": learner("own")},
            {"name": "rival", "definition": PROVOKING},
            {"name": "failing", "definition": failing("own")},
        ]
        costs = [named("rival", "random_costs")]
        self.tournament = play("prisoners-dilemma", players)
        self.on_a_graph = play(self.graph, [named("player", "perturbed_leader")], opponents=costs)
        self._plant({"owner", "admin"}, SEED, play("chicken", ["random"]))

    def _compete(self):
        self.contest = f"contest-{self.tag}"
        path = f"/v1/contests/{self.contest}"
        terms = {"name": self.contest, "game": "prisoners-dilemma", "turns": 40, "repetitions": 1}
        terms |= {"class_name": "c", "joinable": True, "seed": LIVE_SEED, "failure_action": "C"}
        house = [{"name": "rival", "definition": learner("house")}]
        created = self.call("organiser", "POST", "/v1/contests", terms | {"house": house})
        self.call("classmate", "POST", f"{path}/entries", {"definition": PROVOKING})
        self.entries = [
            self.call("owner", "POST", f"{path}/entries", {"name": "player", "definition": each})[
                "id"
            ]
            for each in (learner("entry"), failing("entry"))
        ]
        found = self.call("owner", "GET", f"{path}/matches?player=player&opponent=rival")
        self.contest_match = found["items"][0]["id"]
        parts = ("state", "expert", "source", "print", "error")
        self._plant(STAFF | {"owner"}, *(f"entry-{part}" for part in parts))
        self._plant(STAFF, created["join_code"], LIVE_SEED, "house-expert")
