"""A private tournament's results, for one who has only its id: the scores and the moves.

Names of experts and causes of failure are taken out before any report is made. `schedule` still
holds the definitions, so a report that reads it has to withhold what follows from them.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from app.engine.results import Bench, Layout, Scores
from app.storage.results import StoredResults

WITHHELD = "the cause is shown only to the tournament's owner"
_NO_CAUSE = {"cause": WITHHELD, "line": None, "printed": ""}


def _numbered(bench: Bench) -> Bench:
    names = [f"expert {number}" for number, _ in enumerate(bench.names, start=1)]
    return bench.model_copy(update={"names": names})


def _without_causes(scores: Scores) -> Scores:
    return replace(scores, faults=[fault.model_copy(update=_NO_CAUSE) for fault in scores.faults])


class WithheldResults(StoredResults):
    shows_definitions = False

    @cached_property
    def layout(self) -> Layout:  # type: ignore[override]
        def make() -> tuple[Layout, int]:
            whole = StoredResults(self.database, self.id).layout
            benches = [{n: _numbered(bench) for n, bench in seat.items()} for seat in whole.benches]
            return whole.model_copy(update={"benches": tuple(benches)}), 5 * len(whole.names) ** 2

        return self.kept("withheld layout", make)

    def ranking(self) -> list[dict[str, Any]]:
        hidden = {"error": WITHHELD, "fault": None}
        return [row | hidden if row["error"] else row for row in super().ranking()]

    def scores(self, batch: int) -> Scores:
        return _without_causes(super().scores(batch))

    def all_scores(self) -> Iterator[Scores]:
        return map(_without_causes, super().all_scores())
