"""Work ends when its requester has gone."""

import numpy as np
import pytest

from app.analysis.evolution import fixation, replicator
from app.analysis.exact.best_response import best_response
from app.analysis.exact.chains import long_run
from app.pacing import GoneError, Task
from tests.analysis.machines import DILEMMA, TIT_FOR_TAT


@pytest.mark.parametrize(
    "work",
    [
        lambda: long_run(DILEMMA, TIT_FOR_TAT, TIT_FOR_TAT, 0.05),
        lambda: best_response(DILEMMA, TIT_FOR_TAT, 200),
        lambda: replicator(np.eye(3)),
        lambda: fixation(np.eye(3), 10, 1),
    ],
)
def test_an_analysis_that_nobody_wants_stops(work, monkeypatch):
    monkeypatch.setattr("app.pacing.tasks.SLICE_SECONDS", -1)
    task = Task("visitor")
    with task.running():
        task.gone.set()
        with pytest.raises(GoneError):
            work()
