"""The guest's entry points. Its memory is saved once this module has been imported."""

import json

from . import environment, heap
from .match import now
from .player import Player
from .screening import compile_source
from .tracing import trace_lines

_HASH_WITH_NO_SECRET = -1239792249


class WitWorld:
    player: Player

    def command(self, request: str) -> str:
        match json.loads(request):
            case ["compile", source]:
                return json.dumps(compile_source(source))
            case ["load", compiled, game, shared]:
                WitWorld.player = Player(compiled, game, shared)
            case ["start", seeds]:
                self.player.start(seeds)
            case ["trace"]:
                trace_lines()
            case ["printed"]:
                now.match.report()
        return ""

    def play(self, played: str) -> str:
        return self.player.play(played)


environment.install()
if hash("arena") != _HASH_WITH_NO_SECRET:
    raise RuntimeError("the hash secret was not fixed: see patches.py")
heap.settle()
