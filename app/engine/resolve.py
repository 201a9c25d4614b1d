"""Turns strategies given by name, at any depth, into strategies given inline."""

from collections.abc import Callable

from app import limits
from app.engine.kinds import Named
from app.engine.learners.learner import Learner
from app.errors import InvalidError, at


class Resolver:
    """Counts what it unfolds, since a few names can stand for a vast tree of experts."""

    def __init__(self, find: Callable[[str], Named | None], hint: Callable[[str], str]) -> None:
        self._find, self._hint = find, hint
        self._found: dict[str, Named | None] = {}
        self._sizes: dict[str, int] = {}
        self._strategies = self._bytes = self._experts = 0

    def roster(self, references: list[str | Named]) -> list[Named]:
        roster = []
        for index, reference in enumerate(references):
            with at(index):
                roster.append(self.entrant(reference))
        return roster

    def entrant(self, reference: str | Named) -> Named:
        self._experts = 0
        return self._unfold(reference, (), ())

    def _unfold(
        self, reference: str | Named, above: tuple[str, ...], stored: tuple[str, ...]
    ) -> Named:
        """`above` names the learners that lead here, and `stored` those of them given by name."""
        self._strategies += 1
        self._experts += bool(above)
        limits.STRATEGIES.check(self._strategies)
        limits.EXPERTS.check(self._experts)
        limits.NESTING.check(len(above))
        if isinstance(reference, str):
            reference = self._look_up(reference, above, stored)
            stored += (reference.name,)
        learner = reference.definition
        if not isinstance(learner, Learner) or learner.experts is None:
            return reference
        experts = []
        for index, expert in enumerate(learner.experts):
            with at("definition", "experts", index):
                experts.append(self._unfold(expert, (*above, reference.name), stored))
        unfolded = learner.model_copy(update={"experts": experts})
        return Named.model_construct(name=reference.name, definition=unfolded)

    def _look_up(self, name: str, above: tuple[str, ...], stored: tuple[str, ...]) -> Named:
        if name not in self._found:
            named = self._found[name] = self._find(name)
            self._sizes[name] = len(named.model_dump_json()) if named else 0
        named = self._found[name]
        if (named.name in stored) if named else (name in above):
            raise InvalidError(f"{name!r} includes itself as an expert")
        if named is None:
            raise InvalidError(f"there is no strategy {name!r}{self._hint(name)}")
        self._bytes += self._sizes[name]
        limits.DEFINITION_BYTES.check(self._bytes)
        return named
