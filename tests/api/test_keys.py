import codecs
import csv
import io
import json

import pytest

from harness.servers import ADMIN_KEY, Process
from tests.contests import Contest, answer, constant

PSEUDONYMS = ["007", "Group 1", "Name", "Total", "s1234567", "🦊"]


@pytest.fixture
def organiser(api, server):
    key = answer(api.post("/v1/keys", json={"name": "Dr O", "role": "organiser"}), 201)["key"]
    with server.api(key) as client:
        yield client


def test_a_key_is_shown_once_and_can_be_rotated_and_revoked(api, server):
    made = answer(api.post("/v1/keys", json={"name": "Ada"}), 201)
    secret = made.pop("key")
    assert secret.startswith("arena_")
    assert made in api.items("/v1/keys")
    rotated = answer(api.post(f"/v1/keys/{made['id']}/rotate"))["key"]
    with server.api(secret) as old, server.api(rotated) as new:
        answer(old.get("/v1/whoami"), 401)
        assert new.read("/v1/whoami") == made
        assert api.delete(f"/v1/keys/{made['id']}").status_code == 204
        answer(new.get("/v1/whoami"), 401)
    answer(api.post(f"/v1/keys/{made['id']}/rotate"), 409)
    answer(api.delete("/v1/keys/admin"), 409)
    assert api.read("/v1/whoami")["role"] == "admin"


@pytest.mark.parametrize(
    ("body", "names", "skipped"),
    [
        ({"names": ["Ada", " ", "Alan  T ", "ADA"]}, ["Ada", "Alan T"], ["ADA"]),
        ({"names": PSEUDONYMS}, PSEUDONYMS, []),
        ({"names": "Ada\r\n\r\n,,\r\nTuring, Alan\r\nAda"}, ["Ada", "Turing, Alan"], ["Ada"]),
        ({"names": '\ufeffid,Name\n1,"Turing, Alan"\n2,\n3'}, ["Turing, Alan"], []),
        (
            {"names": "Last;First\nNoether;Emmy", "columns": ["first", "last"], "delimiter": ";"},
            ["Emmy Noether"],
            [],
        ),
    ],
)
def test_a_class_list(organiser, body, names, skipped):
    made = answer(organiser.post("/v1/classes/games/keys", json=body), 201)
    assert ([key["name"] for key in made["keys"]], made["skipped"]) == (names, skipped)
    assert sorted(key["name"] for key in organiser.items("/v1/keys", class_name="games")) == names
    assert answer(organiser.post("/v1/classes/games/keys", json=body), 201)["keys"] == []


def test_a_refused_class_list_makes_no_keys(organiser):
    for body, place in (
        ({"names": "Ada\nA\x00n"}, "names.line 2"),
        ({"names": ["Ada", "n" * 201]}, "names[1]"),
        ({"names": ["Ada", "alan@example.org"]}, "names[1]"),
        ({"names": "name,id\nAda,1\nAlan,1"}, "names.line 3"),
        ({"names": "name,id\nAda,1\x002"}, "names.line 2"),
        ({"names": "Ada\n" * 10_001}, "names"),
        ({"names": "\n \n"}, "names"),
        ({"names": 'Ada\n"Alan'}, "line 2"),
        ({"names": "id\n1", "columns": ["name"]}, "columns"),
    ):
        problem = answer(organiser.post("/v1/classes/games/keys", json=body), 422)
        assert problem["errors"][0]["field"] == place
    assert organiser.items("/v1/keys") == []


def test_a_class_list_as_a_file(organiser, server):
    response = organiser.post("/v1/classes/games/keys.csv", content="Zoë\nZoë\n".encode())
    made, skipped = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert (skipped["key"], skipped["note"]) == ("", "already has a key")
    with server.api(made["key"]) as student:
        assert student.read("/v1/whoami")["name"] == "Zoë"


MOODLE = (
    '"First name","Last name","ID number","Email address","Course total (Real)"\n'
    "Inès,Roy,071,ines@example.org,67.5\nLi,Na,072,li.1@example.org,-\nLi,Na,073,li.2@example.org,9\n"
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"Na, Li",9,73,li.2@example.org,A\n"Na, Li",8,72,li.1@example.org,A\n"Roy, Inès",7,71,ines,A\n'
)
STUDENTS = [
    ("Inès Roy", "071", "ines@example.org"),
    ("Li Na", "072", "li.1@example.org"),
    ("Li Na", "073", "li.2@example.org"),
]


def rows(response):
    assert response.content.startswith(codecs.BOM_UTF8), response.text
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def people(records, name="name"):
    return sorted((record[name], record["student_id"], record["email"]) for record in records)


def enrol(organiser, names, status=201):
    return answer(organiser.post("/v1/classes/games/keys", json={"names": names}), status)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_course_systems_file(organiser, encoding):
    def send(text):
        return organiser.post("/v1/classes/games/keys.csv", content=text.encode(encoding))

    response = send(MOODLE)
    made = rows(response)
    assert list(made[0]) == ["name", "key", "key_id", "note", "student_id", "email", "link"]
    assert people(made) == people(organiser.items("/v1/keys")) == STUDENTS
    assert made[0]["link"] == f"{organiser.base_url.join('/sign-in')}#key={made[0]['key']}"
    assert "numbers from 'ID number'" in json.loads(response.headers["Arena-Notes"])[-1]
    again = rows(send(CANVAS))
    assert [(row["key"], row["link"], row["student_id"]) for row in again] == [
        ("", "", number) for number in ("73", "72", "71")
    ]
    assert people(organiser.items("/v1/keys")) == STUDENTS


def test_a_workbook_makes_no_keys(organiser):
    response = organiser.post("/v1/classes/games/keys.csv", content=b"PK\x03\x04\x14\nAda")
    assert ".xlsx" in answer(response, 422)["detail"]
    assert organiser.items("/v1/keys") == []


def test_a_class_of_names_only_gains_its_numbers(organiser):
    enrol(organiser, ["Roy, Inès", "Li Na"])
    made = enrol(organiser, MOODLE)
    assert (people(made["keys"]), made["skipped"]) == (STUDENTS[2:], ["Inès Roy", "Li Na"])
    assert "on line 3" in made["notes"][-1]
    assert people(organiser.items("/v1/keys")) == [*STUDENTS[1:], ("Roy, Inès", *STUDENTS[0][1:])]
    assert enrol(organiser, "Inès Roy\nLi Na\nLi Na")["keys"] == []


def test_numbers_and_addresses_are_for_the_staff(api, organiser, server):
    key = enrol(organiser, MOODLE)["keys"][0]
    assert people([answer(organiser.post(f"/v1/keys/{key['id']}/rotate"))]) == STUDENTS[:1]
    secret = answer(api.post(f"/v1/keys/{key['id']}/rotate"))["key"]
    with server.api(secret) as student:
        assert people([student.read("/v1/whoami")]) == [("Inès Roy", None, None)]

    contest = Contest(api, class_name="games")
    answer(contest.send("organiser", "POST", "/v1/classes/games/keys", json={"names": CANVAS}), 201)
    grades = rows(contest.send("organiser", "GET", "/grades.csv"))
    assert list(grades[0])[-3:] == ["leaderboard", "student_id", "email"]
    assert people(grades, "entrant")[1] == ("Li Na", "72", "li.1@example.org")

    anothers = Contest(api)
    anothers.keys["Inès"] = secret
    anothers.enter("Inès", constant("C"))
    grades = rows(anothers.send("organiser", "GET", "/grades.csv"))
    assert people(grades, "entrant") == [("Inès Roy", "", "")]


def test_a_class_belongs_to_its_organiser(api, organiser):
    contest = Contest(api, class_name="games")
    made = answer(organiser.post("/v1/classes/games/keys", json={"names": ["Ada"]}), 201)
    contest.keys["Ada"] = made["keys"][0]["key"]
    answer(contest.submit("Ada", constant("C")), 403)


def test_joining_with_the_code_even_on_a_private_server(tmp_path):
    with Process(tmp_path, private=True) as server, server.api() as api:
        contest = Contest(api, class_name="games", joinable=True)
        code = contest.created["join_code"]

        def join(name, code):
            return contest.send(None, "POST", "/join", json={"name": name, "code": code})

        answer(contest.send(None, "GET", "/leaderboard"), 401)
        answer(join("Ada", "0000-0000-0000"), 403)
        contest.keys["Ada"] = answer(join("Ada", code.upper()), 201)["key"]
        answer(join("ada", code), 409)
        assert contest.enter("Ada", constant("C"))["entrant"] == "Ada"
        assert contest.read("Ada")["join_code"] is None
        contest.change(joinable=False)
        answer(join("Bob", code), 403)
        assert contest.change(joinable=True)["join_code"] != code
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("arena.db*"))
    assert not any(key.encode() in stored for key in (ADMIN_KEY, *contest.keys.values()))
