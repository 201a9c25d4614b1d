"""A contest whose steps are taken one at a time."""

import threading

import pytest
from sqlalchemy import select

from app.schemas.contests import NewContest, NewEntry, Terms
from app.schemas.keys import NewKey
from app.services.contests import (
    boards,
    entries,
    lifecycle,
    records,
    rounds,
    submissions,
)
from app.services.jobs.batches import Attempt
from app.services.people import keys
from app.services.people.access import ADMIN, Caller
from app.storage.tables import batches


class Stepped:
    def __init__(self, database, name="c", **settings):
        settings = {"turns": 20, "repetitions": 1, "house": ["always-cooperate"]} | settings
        request = NewContest(name=name, game="prisoners-dilemma", **settings)
        lifecycle.create(database, ADMIN, request)
        self.database, self.name, self.callers = database, name, {}

    @property
    def record(self):
        return records.find(self.database, self.name)

    def submit(self, who, definition, name=None):
        if who not in self.callers:
            key = keys.create(self.database, ADMIN, NewKey(name=who))
            self.callers[who] = Caller(key.id, who, "entrant")
        request = NewEntry(name=name or who, definition=definition)
        return submissions.submit(self.database, self.record, self.callers[who], request)

    def step(self):
        rounds.advance(self.database, self.record.id)

    def play(self):
        query = select(batches.c.tournament_id, batches.c.number).filter_by(state="queued")
        with self.database.read() as connection:
            queued = connection.execute(query).all()
        for batch in queued:
            Attempt(self.database, *batch, threading.Event()).run()

    def settle(self):
        for _ in range(100):
            self.play()
            if not (rounds.due(self.database) or self.record.round_id):
                return
            self.step()
        pytest.fail("the contest does not come to rest")

    def enter(self, who, *definitions, name=None):
        for definition in definitions:
            entry_id = self.submit(who, definition, name)
            self.settle()
        return entry_id

    def change(self, **terms):
        lifecycle.change(self.database, self.record, ADMIN, Terms(**terms))

    def close(self):
        lifecycle.close(self.database, self.record, ADMIN)
        self.settle()
        assert self.record.phase == "finished"

    def statuses(self, who):
        own = entries.listed(self.database, self.record, self.callers[who], True, 0, 100)
        return [entry.status for entry in own]

    def scores(self):
        return {row.name: row.score for row in boards.load(self.database, self.record).rows}
