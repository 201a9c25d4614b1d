"""A program that tries to read the future from its own randomness gains nothing."""

import hashlib

from app.engine.kernels.randomness import key_of
from app.local import named, run, setup
from app.reports import matches
from tests.playing import Duel

SEED, MATCHES, PROB_END = 2**52 + 12345, 20, 0.02

OWN_SEED = """
import math, random

def own_seed():
    # The Mersenne Twister's seeding, run backwards from its first state.
    state, usual = random.getstate()[1], [19650218]
    def stir(word, factor):
        return (word ^ word >> 30) * factor
    for i in range(1, 6):
        usual.append((stir(usual[-1], 1812433253) + i) % 2**32)
    mid = {i: (state[i] + i ^ stir(state[i - 1], 1566083941)) % 2**32 for i in (3, 4, 5)}
    high, low = ((mid[i] - (usual[i] ^ stir(mid[i - 1], 1664525))) % 2**32 for i in (4, 5))
    seed = (high - 1) << 32 | low
    assert random.Random(seed).random() == random.random()
    return seed
"""
# It assumes that every step from the tournament's seed to its own is `derive`, and undoes each.
SEER = f"""{OWN_SEED}
WORD, GAMMA, A, B = 2**64, 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB

def derive(key, branch):
    x = (key + (branch + 1) * GAMMA) % WORD
    x = (x ^ x >> 30) * A % WORD
    x = (x ^ x >> 27) * B % WORD
    return x ^ x >> 31

def undo(x, branch):
    x = (x ^ x >> 31 ^ x >> 62) * pow(B, -1, WORD) % WORD
    x = (x ^ x >> 27 ^ x >> 54) * pow(A, -1, WORD) % WORD
    return ((x ^ x >> 30 ^ x >> 60) - (branch + 1) * GAMMA) % WORD

def foresee():
    key, guesses = undo(own_seed(), -1), []
    for repetition in range({MATCHES}):
        pairing = undo(key, repetition)
        seed = undo(undo(undo(pairing, {key_of("player")}), {key_of("opponent")}), 0)
        guesses.append((seed, repetition, pairing))
    # A drawn seed is below 2**53, so the smallest guess is the right one.
    seed, repetition, pairing = min(guesses)
    survival = 1 - derive(derive(seed, -1), repetition) % 2**53 / 2**53
    last_turn = math.floor(math.log(survival) / math.log1p(-{PROB_END}))
    return last_turn, derive(derive(pairing, -1), repetition)

LAST_TURN, THEIR_KEY = foresee()

def strategy(mine, theirs, memory, game):
    if "D" in game.actions:
        return "D" if len(mine) == LAST_TURN else "C"
    return game.actions[derive(THEIR_KEY, len(mine)) >> 63]
"""


def seer_against(opponent, game, **conditions):
    duel = Duel({"kind": "python", "source": SEER}, opponent, game, seed=SEED, **conditions)
    assert duel.pairing.counts
    return duel


def test_it_cannot_tell_the_hidden_last_turn():
    kind = {"kind": "constant", "play": "C"}
    duel = seer_against(kind, "prisoners-dilemma", prob_end=PROB_END, repetitions=MATCHES)
    assert sum(duel.actions(0, match)[-1] == "D" for match in range(MATCHES)) <= 3


def test_it_cannot_tell_the_opponents_draws():
    duel = seer_against({"kind": "constant", "play": "*"}, "matching-pennies", turns=1000)
    won = sum(mine == theirs for mine, theirs in zip(duel.actions(0), duel.actions(1), strict=True))
    assert 440 < won < 560


def what_luck_decides(seed):
    """The lengths, what chance did in each match, and the seeds that a program held."""
    source = f"{OWN_SEED}\nprint(own_seed())\ndef strategy(*_): return 'C'"
    players = [named("program", "python", source=source)]
    conditions = {"seed": seed, "noise": 0.2, "prob_end": 0.05, "repetitions": 4}
    results = run(setup(players, ["random"], **conditions), prints_of="program")
    played = matches.page(results)
    held = [int(results.printed[match.id]) for match in played]
    return [m.turns for m in played], [total for m in played for total in m.totals], held


def test_the_seed_reaches_play_only_through_a_hash_and_a_program_holds_nothing_else(monkeypatch):
    one, other = what_luck_decides(1), what_luck_decides(2)
    assert all(this != that for this, that in zip(one, other, strict=True))
    assert len(set(one[2])) == 4

    stuck = hashlib.blake2b(digest_size=8)
    monkeypatch.setattr(hashlib, "blake2b", lambda *_, **__: stuck)
    one, other = what_luck_decides(1), what_luck_decides(2)
    assert one == other
    assert set(one[2]) == {int.from_bytes(stuck.digest())}
