"""A list that is sent again gives nobody a second key, and loses nobody."""

import pytest

from app.errors import ConflictError
from app.formats.class_list import Student
from app.schemas.keys import Key
from app.services.people.class_matching import match
from app.storage.tables import now


def matched(present, listed):
    fields = {"role": "entrant", "class_name": "c", "created_at": now(), "revoked_at": None}
    members = [
        Key(id=str(at), name=held.name, student_id=held.student_id, email=held.email, **fields)
        for at, held in enumerate(Student(*person) for person in present)
    ]
    return match([Student(*person) for person in listed], members)


@pytest.mark.parametrize(
    ("present", "listed", "keys"),
    [
        ([("Li Na", "1"), ("Li Na", "2")], [("Li Na", "002"), ("Li Na", "3")], {0: "1"}),
        ([("Li Na", "1")], [("Li Na",), ("Li Na", "1")], {1: "0"}),
        ([("Inès Roy", "1")], [("Ines Martin", "1")], {0: "0"}),
        ([("Li Na", "1", "li@x.org")], [("Li Na", "51", "LI@x.org")], {0: "0"}),
        ([("Li Na", None, "li@x.org")], [("Li Na", None, "li.2@x.org")], {}),
        ([("Ann Roy", "1", "home@x.org")], [("Bob Roy", "2", "home@x.org")], {}),
        ([("Roy, Inès",), ("Li, Na",)], [("Li Na",), ("inès roy",)], {0: "1", 1: "0"}),
        ([("Li Na",)], [("Na Li",)], {}),
        ([("Li Na (1)",), ("Li Na (2)",)], [("Li Na", "2"), ("Li Na", "1")], {0: "1", 1: "0"}),
    ],
)
def test_who_has_which_key(present, listed, keys):
    found = matched(present, listed)
    assert {place: key.id for place, key in found.keys.items()} == keys
    assert not found.repeats


def test_a_name_that_was_a_whole_row_is_mended():
    (key,) = matched([("Li, Na, 72, li@x.org, 67.5",)], [("Li Na", "72", "li@x.org")]).updated
    assert (key.name, key.student_id, key.email) == ("Li Na", "72", "li@x.org")


def test_an_address_is_not_given_to_the_wrong_namesake():
    listed = [("Li Na", None, "b@x.org"), ("Li Na", None, "a@x.org")]
    found = matched([("Li Na", "1"), ("Li Na", "2")], listed)
    assert (len(found.keys), found.updated) == (2, [])


def test_a_number_that_is_someone_elses_is_refused():
    with pytest.raises(ConflictError, match="belongs to 'Li Na'"):
        matched([("Li Na", "1")], [("Inès Roy", "1")])
