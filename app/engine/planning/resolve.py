"""Turns strategies given by name, at any depth, into strategies given inline."""

from typing import Protocol

from app import limits
from app.engine.definitions import Place
from app.engine.planning.kinds import Named
from app.errors import InvalidError, at


class Names(Protocol):
    """What names stand for, to one person or in one stored learner."""

    def find(self, name: str) -> "tuple[Named, Names] | None":
        """A strategy, the same object each time, and what its own experts' names stand for."""

    def why_missing(self, name: str) -> str: ...


class Resolver:
    """Counts what it unfolds, since a few names can stand for a vast tree of experts."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._sizes: dict[int, int] = {}
        self._strategies = self._bytes = self._experts = 0

    def roster(self, references: list[str | Named]) -> list[Named]:
        roster = []
        for index, reference in enumerate(references):
            with at(index):
                roster.append(self.entrant(reference))
        return roster

    def entrant(self, reference: str | Named) -> Named:
        self._experts = 0
        return self._unfold(reference, self._names, ())

    def _unfold(self, reference: str | Named, names: Names, above: tuple[Named, ...]) -> Named:
        """`above` holds the strategies that lead here."""
        self._strategies += 1
        self._experts += bool(above)
        limits.STRATEGIES.check(self._strategies)
        limits.EXPERTS.check(self._experts)
        limits.NESTING.check(len(above))
        if isinstance(reference, str):
            reference, names = self._look_up(reference, names, above)
        parent = reference

        def unfold(place: Place, child: str | Named) -> Named:
            with at("definition", *place):
                return self._unfold(child, names, (*above, parent))

        unfolded = parent.definition.with_children(unfold)
        return Named.model_construct(name=parent.name, definition=unfolded)

    def _look_up(self, name: str, names: Names, above: tuple[Named, ...]) -> tuple[Named, Names]:
        found = names.find(name)
        if any(each is found[0] if found else each.name == name for each in above):
            raise InvalidError(f"{name!r} includes itself as an expert")
        if found is None:
            raise InvalidError(names.why_missing(name))
        if id(found[0]) not in self._sizes:
            self._sizes[id(found[0])] = len(found[0].model_dump_json())
        self._bytes += self._sizes[id(found[0])]
        limits.DEFINITION_BYTES.check(self._bytes)
        return found
