"""Games and strategies, keys, and imports."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Unpack, cast

from app.client.answers import (
    ClassKeys,
    ImportedCosts,
    ImportedGame,
    ImportedNetwork,
    ImportedStrategy,
    IssuedKey,
    Key,
    Stored,
)
from app.client.arguments import Definition, Reference
from app.client.connection import Connection, segment
from app.client.requests import CsvOptions


class Definitions:
    def __init__(self, connection: Connection, path: str) -> None:
        self._connection, self._path = connection, path

    def search(self, text: str = "") -> Iterator[Stored]:
        return self._connection.items(self._path, q=text)

    def get(self, name: str, version: int | None = None, *, owner: str | None = None) -> Stored:
        """`owner` is an `owner_id`, where several owners use the name."""
        path = f"{self._path}/{segment(name)}"
        return cast(Stored, self._connection.get(path, version=version, owner=owner))

    def add(
        self,
        name: str,
        definition: Definition,
        description: str | None = None,
        *,
        new_version: bool = False,
        game: Reference | None = None,
        public: bool | None = None,
    ) -> Stored:
        """`game` is the one that a strategy is made for. A new version keeps what is left out."""
        given = {"description": description, "game": game, "public": public}
        body: dict[str, object] = {"name": name, "definition": definition}
        body |= {field: value for field, value in given.items() if value is not None}
        route = ("PUT", f"{self._path}/{segment(name)}") if new_version else ("POST", self._path)
        return cast(Stored, self._connection.call(*route, body))

    def publish(self, name: str, public: bool = True, *, owner: str | None = None) -> Stored:
        path, options = f"{self._path}/{segment(name)}", {"query": {"owner": owner}}
        answer = self._connection.call(
            "PATCH", path, {"public": public}, repeatable=True, **options
        )
        return cast(Stored, answer)

    def delete(self, name: str, *, owner: str | None = None) -> None:
        self._connection.send("DELETE", f"{self._path}/{segment(name)}", query={"owner": owner})


class Games(Definitions):
    def nfg(self, name: str, version: int | None = None, *, owner: str | None = None) -> str:
        """A matrix game, for Gambit."""
        path = f"{self._path}/{segment(name)}/nfg"
        return self._connection.send("GET", path, query={"version": version, "owner": owner}).text


class Keys:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def create(self, name: str, role: str = "entrant") -> IssuedKey:
        body = {"name": name, "role": role}
        return cast(IssuedKey, self._connection.call("POST", "/v1/keys", body))

    def list(self, class_name: str | None = None) -> Iterator[Key]:
        return self._connection.items("/v1/keys", class_name=class_name)

    def revoke(self, id: str) -> None:
        self._connection.send("DELETE", f"/v1/keys/{segment(id)}")

    def rotate(self, id: str) -> IssuedKey:
        return cast(IssuedKey, self._connection.call("POST", f"/v1/keys/{segment(id)}/rotate"))

    def for_class(
        self,
        class_name: str,
        names: Sequence[str] | str,
        columns: Sequence[str] | None = None,
        delimiter: str | None = None,
    ) -> ClassKeys:
        """`names` is a list, or text with a name on each line, or CSV."""
        path = f"/v1/classes/{segment(class_name)}/keys"
        body = {"names": names, "columns": columns, "delimiter": delimiter}
        return cast(ClassKeys, self._connection.call("POST", path, body))

    def for_class_as_csv(
        self,
        class_name: str,
        file: bytes,
        columns: Sequence[str] | None = None,
        delimiter: str | None = None,
        *,
        on_note: Callable[[str], object] | None = None,
    ) -> bytes:
        """From a file's own bytes. `on_note` is called with each note on how it was read."""
        path = f"/v1/classes/{segment(class_name)}/keys.csv"
        query = {"columns": columns, "delimiter": delimiter}
        response = self._connection.send("POST", path, file, query=query)
        if on_note:
            for note in json.loads(response.headers.get("Arena-Notes", "[]")):
                on_note(note)
        return response.content


class Imports:
    """Each takes a file's own bytes, and stores nothing."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def csv(self, file: bytes, **options: Unpack[CsvOptions]) -> ImportedCosts:
        return cast(ImportedCosts, self._connection.ask("/v1/imports/csv", file, **options))

    def nfg(self, file: bytes) -> ImportedGame:
        return cast(ImportedGame, self._connection.ask("/v1/imports/nfg", file))

    def tntp(self, file: bytes, source: str | int, target: str | int) -> ImportedNetwork:
        answer = self._connection.ask("/v1/imports/tntp", file, source=source, target=target)
        return cast(ImportedNetwork, answer)

    def axelrod(self, file: bytes) -> ImportedStrategy:
        return cast(ImportedStrategy, self._connection.ask("/v1/imports/axelrod", file))
