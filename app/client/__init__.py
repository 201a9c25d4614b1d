"""A client for the JSON API. It needs none of the server's libraries, so it imports quickly."""

from app.client.client import Client
from app.client.contests import ContestHandle
from app.client.errors import ClientError, RefusedError, UnfinishedError, UnreachableError
from app.client.tournaments import TournamentHandle

__all__ = [
    "Client",
    "ClientError",
    "ContestHandle",
    "RefusedError",
    "TournamentHandle",
    "UnfinishedError",
    "UnreachableError",
]
