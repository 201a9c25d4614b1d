"""A contest on a running server, with its organiser and its entrants."""

import secrets

import httpx


def constant(play):
    return {"kind": "constant", "play": play}


def program(body, top=""):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return {"kind": "python", "source": f"{top}def strategy(mine, theirs, memory, game):\n{lines}"}


TIT_FOR_TAT = {
    "kind": "automaton",
    "start": "C",
    "states": {state: {"play": state, "next": {"C": "C", "D": "D"}} for state in "CD"},
}
TIT_FOR_TAT_PROGRAM = program("return theirs[-1] if theirs else 'C'")
# No opponent of the trials opens like this, so a program that minds it is accepted.
OPENING = "DDDCCCDDDCCC"
BAIT = {"kind": "cycle", "play": list(OPENING)}
IS_BAITED = f"theirs[:12] == list({OPENING!r})"
STANDING = ("rank", "name", "status", "error", "score", "score_interval", "wins", "draws", "losses")


def brittle(play, when=IS_BAITED):
    return program(f"return 1 / 0 if {when} else {play!r}")


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def answer(response: httpx.Response, status=200):
    assert response.status_code == status, response.text
    return response.json()


class Contest:
    """`who` is a name, which gets a key on first use, or None for a request without a key."""

    def __init__(self, api, **settings):
        self.api, self.entries = api, {}
        self.keys = {"organiser": self._key("organiser", role="organiser")}
        name = f"contest {secrets.token_hex(4)}"
        self.settings = {"game": "prisoners-dilemma", "turns": 20, "repetitions": 3} | settings
        response = api.post(
            "/v1/contests",
            json={"name": name} | self.settings,
            headers=bearer(self.keys["organiser"]),
        )
        self.created, self.path = answer(response, 201), response.headers["Location"]

    def _key(self, name, **role):
        return answer(self.api.post("/v1/keys", json={"name": name} | role), 201)["key"]

    def key(self, who):
        if who not in self.keys:
            self.keys[who] = self._key(who)
        return self.keys[who]

    def send(self, who, method, path="", headers=None, **options):
        url = path if path.startswith(("/v1/", "http")) else self.path + path
        request = self.api.build_request(method, url, headers=headers, **options)
        del request.headers["Authorization"]
        request.headers.update(bearer(self.key(who)) if who else {})
        return self.api.send(request)

    def enrol(self, *names):
        path = f"/v1/classes/{self.settings['class_name']}/keys"
        made = answer(self.send("organiser", "POST", path, json={"names": names}), 201)
        self.keys |= {key["name"]: key["key"] for key in made["keys"]}

    def read(self, who, path="", **params):
        return answer(self.send(who, "GET", path, params=params or None))

    def submit(self, who, definition, name=None, wait=60, headers=None):
        body = {"name": name or who, "definition": definition}
        headers = {"Prefer": f"wait={wait}"} | (headers or {})
        return self.send(who, "POST", "/entries", headers, json=body)

    def enter(self, who, definition, name=None):
        entry = self.entries[who] = answer(self.submit(who, definition, name), 202)
        assert entry["status"] == "active", entry
        return entry

    def board(self, who="organiser"):
        return {row["name"]: row for row in self.read(who, "/leaderboard", limit=1000)["items"]}

    def change(self, **terms):
        return answer(self.send("organiser", "PATCH", json=terms))

    def rule(self, verb, who):
        return answer(self.send("organiser", "POST", f"/entries/{self.entries[who]['id']}/{verb}"))

    def close(self):
        closed = answer(self.send("organiser", "POST", "/close", {"Prefer": "wait=60"}), 202)
        assert closed["status"] == "finished", closed
        return closed

    def assert_equals_a_fresh_run(self):
        contest, board = self.read("organiser"), self.board()
        players = self.settings.get("house", []) + [
            {"name": name, "definition": entry["definition"]}
            for name, row in board.items()
            if row["entry_id"] and (entry := self.read("organiser", f"/entries/{row['entry_id']}"))
        ]
        same = ("game", "turns", "repetitions", "noise", "prob_end", "failure_action")
        settings = {name: self.settings[name] for name in same if name in self.settings}
        seed = contest["final_seed"] if contest["status"] == "finished" else contest["seed"]
        fresh = self.api.standings(self.api.play(players, seed=seed, regret=False, **settings))
        assert [[row[field] for field in STANDING] for row in board.values()] == [
            [row[field] for field in STANDING] for row in fresh.values()
        ]
