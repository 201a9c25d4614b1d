"""Names for entries that are given none. They are drawn, so they say nothing of their authors."""

import secrets

_QUALITIES = """
    amber azure bold brisk calm coral crisp dapper deft eager fleet gentle golden hardy indigo
    jade jolly keen lively lucid mellow merry nimble olive plucky quiet russet silver spry sunny
    teal witty
"""
_ANIMALS = """
    auk badger bison crane dingo egret falcon ferret gecko hare heron ibex jay kestrel koala lemur
    lynx marten moose newt ocelot otter panda puffin quail raven seal stoat tapir vole walrus wren
"""


def draw() -> str:
    quality, animal = (secrets.choice(words.split()) for words in (_QUALITIES, _ANIMALS))
    return f"{quality}-{animal}-{10 + secrets.randbelow(90)}"
