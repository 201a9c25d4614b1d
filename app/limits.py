"""The largest inputs that are accepted."""

from dataclasses import dataclass

from app.errors import ArenaError, InvalidError


@dataclass(frozen=True)
class Limit:
    most: int
    of: str

    def __str__(self) -> str:
        return f"the limit of {self.most:,} {self.of}"

    def check(
        self, amount: float, *place: str | int, error: type[ArenaError] = InvalidError
    ) -> None:
        if amount > self.most:
            raise error(f"{amount:,.0f} is past {self}", *place)


BODY_BYTES = Limit(32 * 2**20, "bytes in a request")
BODY_VALUES = Limit(5_000_000, "values in a JSON body")
BODY_CONTAINERS = Limit(1_200_000, "arrays and objects in a JSON body")
HEAD_BYTES = Limit(2**18, "bytes in a request's address and headers")
PAGE_BYTES = Limit(16 * 2**20, "bytes in a page of a list or a history")
NAME_LENGTH = Limit(200, "characters in a name")
MAGNITUDE = Limit(10**18, "for the size of a payoff or a cost")

ACTIONS = Limit(256, "actions a side in a matrix game")
DECISIONS = Limit(10_000, "decisions in a cost game")
EDGES = Limit(100_000, "edges in a graph")
PATH_SEARCH = Limit(300_000_000, "for k × nodes × edges in a search for the k shortest paths")
COST_CELLS = Limit(4_000_000, "numbers in a table of costs or decisions")

STATES = Limit(100_000, "states in an automaton")
TRANSITIONS = Limit(4_000_000, "transitions in an automaton")
EXPERTS = Limit(10_000, "experts in a learner, nested ones included")
NESTING = Limit(8, "levels of nested learners")
STATE_BYTES = Limit(32 * 2**20, "bytes of memory for one strategy in a match")
SOURCE_LENGTH = Limit(100_000, "characters in a program")

ENTRANTS = Limit(5_000, "entrants")
TURNS = Limit(10**9, "turns in a match")
PROGRAM_TURNS = Limit(2_000_000, "turns in a match of a program")
REPETITIONS = Limit(10**6, "repetitions")
PAIRINGS = Limit(30_000_000, "possible pairings, those of experts alone included")
MATCHES = Limit(25_000_000, "matches in a tournament")
SCORES = Limit(10_000_000, "for the entrants times the repetitions")
STRATEGIES = Limit(100_000, "strategies in a tournament, experts included")
DEFINITION_BYTES = Limit(64 * 2**20, "bytes of stored definitions in a tournament")
ROSTER_BYTES = Limit(128 * 2**20, "bytes of strategy tables for one seat of a tournament")
WORK_SECONDS = Limit(4 * 3600, "estimated processor seconds in a tournament")
HISTORY_BYTES = Limit(16 * 2**30, "bytes of uncompressed results in a tournament")

QUEUED_TOURNAMENTS = Limit(100, "unfinished tournaments for one key")
QUEUED_SECONDS = Limit(8 * 3600, "estimated processor seconds queued by one key")

CLASS_SIZE = Limit(5_000, "keys in a class")
ENTRY_BYTES = Limit(2**20, "bytes in an entry, its experts included")
ENTRY_PROGRAMS = Limit(20, "programs in an entry")
PRACTICE_OPPONENTS = Limit(50, "opponents in a practice")

STREAMS = Limit(4_000, "open streams and waiting requests")
STREAMS_PER_OWNER = Limit(1_000, "open streams and waiting requests for one key or address")
WRITES_A_MINUTE = Limit(600, "writes a minute for one key or address")
READS_A_MINUTE = Limit(6_000, "reads a minute for one key")
KEYLESS_READS_A_MINUTE = Limit(120_000, "reads a minute from one address without a key")

ANALYSIS_SIZE = Limit(5_000_000, "transitions in an analysis")
FIXATION_STRATEGIES = Limit(1_000, "strategies in a table of fixation: set `top` or `players`")
