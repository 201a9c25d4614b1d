"""Keys, and the classes that organisers make them for."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from app import limits
from app.fields import Answer, Model, Name

KeyRole = Literal["admin", "organiser", "entrant"]
ClassDelimiter = Literal[",", ";", "\t", "|"]
MOST_COLUMNS = 10


def tidy(name: str) -> str:
    """A name as it is shown to others: on one line, with single spaces."""
    name = " ".join(name.split())
    # Joiners are not printable, but Persian names and emoji need them.
    if not name or not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise ValueError("a name is not blank, and has no control characters")
    return name


ShownName = Annotated[Name, AfterValidator(tidy)]


class NewKey(Model):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "Ada"}]})

    name: ShownName
    role: KeyRole = "entrant"


class ClassList(Model):
    model_config = ConfigDict(json_schema_extra={"examples": [{"names": ["Ada", "Alan"]}]})

    names: Annotated[list[str], Field(max_length=10 * limits.CLASS_SIZE.most)] | str
    """A list, or text with a name on each line, or CSV."""
    columns: Annotated[list[Name] | None, Field(max_length=MOST_COLUMNS)] = None
    """In CSV with a header, the columns that make up a name. Left out, they are worked out."""
    delimiter: ClassDelimiter | None = None
    """Left out, it is worked out."""


class Joining(Model):
    code: Name
    name: ShownName


class Key(Answer):
    id: str
    name: str
    role: KeyRole
    class_name: str | None
    created_at: datetime
    revoked_at: datetime | None
    student_id: str | None = None
    """From the class list. Like `email`, it is shown only to the key's organiser and to admins."""
    email: str | None = None


class IssuedKey(Key):
    key: str
    """Shown this once. Only its hash is stored."""


class ClassKeys(Answer):
    keys: list[IssuedKey]
    skipped: list[str]
    """Students who were listed twice, or who already have a key in the class."""
    notes: list[str]
    """How the list was read, and whatever was skipped or assumed."""
