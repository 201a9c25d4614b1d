"""What every kind of strategy is. The kinds are in `strategies`, `learners` and `costs`."""

from app.engine.definitions.blueprint import Blueprint, Expert, ask
from app.engine.definitions.strategy import Named, Place, Reference, Strategy, resolved
