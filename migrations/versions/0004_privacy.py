"""Makes what is stored private, and lets a contest be played again on new terms."""

import json

import sqlalchemy as sa
from alembic import op

from app.catalogue import strategies as catalogue
from app.catalogue.names import fold
from app.services.contests import pseudonyms
from app.storage import blobs

revision = "0004"
down_revision = "0003"


def flag(name: str) -> sa.Column:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def upgrade() -> None:
    op.add_column("tournaments", flag("public"))
    op.create_index("ix_tournaments_owner_id_id", "tournaments", ["owner_id", "id"])
    op.create_index("ix_tournaments_public_id", "tournaments", ["public", "id"])

    with op.batch_alter_table("definitions") as table:
        table.add_column(flag("public"))
        table.add_column(sa.Column("experts", sa.Text, nullable=False, server_default="{}"))
        table.add_column(sa.Column("game_name", sa.Text))
        table.add_column(sa.Column("game", sa.Text))
        table.drop_constraint("pk_definitions", type_="primary")
        table.create_primary_key("pk_definitions", ["collection", "owner_id", "name", "version"])
    published = sa.text("public AND version = 1")
    op.create_index(
        "ix_definitions_published",
        "definitions",
        ["collection", "name"],
        unique=True,
        sqlite_where=published,
        postgresql_where=published,
    )
    record_experts(op.get_bind())

    op.add_column("contests", flag("public"))
    op.add_column("contests", flag("show_names"))
    op.add_column("contests", sa.Column("failure_action", sa.Text))
    op.add_column("contests", sa.Column("engine", sa.Text))
    op.add_column("entries", sa.Column("fault", sa.JSON))
    move_failure_actions(op.get_bind())
    give_pseudonyms(op.get_bind())

    op.alter_column("workers", "engines", new_column_name="engine")


def names_of_experts(definition: dict) -> set[str]:
    experts = definition.get("experts") or []
    inline = (names_of_experts(each["definition"]) for each in experts if isinstance(each, dict))
    return {each for each in experts if isinstance(each, str)}.union(*inline)


def record_experts(connection: sa.Connection) -> None:
    """Which stored strategy each learner's owner meant by a name: one that was there already."""
    strategies = "FROM definitions WHERE collection = 'strategy'"
    learners = f"SELECT owner_id, name, version, created_at {strategies} AND definition LIKE :text"
    alike = (
        f"SELECT owner_id, name, created_at {strategies} AND version = 1 AND folded_name = :name"
    )
    this = "collection = 'strategy' AND name = :name AND version = :version"
    for learner in connection.execute(sa.text(learners), {"text": '%"experts"%'}).all():
        key, meant = {"name": learner.name, "version": learner.version}, {}
        text = connection.scalar(sa.text(f"SELECT definition FROM definitions WHERE {this}"), key)
        for name in names_of_experts(json.loads(text)):
            ranked = [
                (each.name != name, each.owner_id != learner.owner_id, each.owner_id, each.name)
                for each in connection.execute(sa.text(alike), {"name": fold(name)})
                # Its owner may have deleted an expert, and stored it anew.
                if each.created_at <= learner.created_at or each.owner_id == learner.owner_id
                if each.name == name or not catalogue.find(name)
            ]
            if ranked:
                meant[name] = min(ranked)[2:]
        record = sa.text(f"UPDATE definitions SET experts = :experts WHERE {this}")
        connection.execute(record, key | {"experts": json.dumps(meant)})


def move_failure_actions(connection: sa.Connection) -> None:
    move = (
        "UPDATE contests SET failure_action = :action, rules = :rules, engine = '1' WHERE id = :id"
    )
    for contest in connection.execute(sa.text("SELECT id, rules FROM contests")).all():
        rules = json.loads(contest.rules)
        values = {"id": contest.id, "action": rules.pop("failure_action", None)}
        connection.execute(sa.text(move), values | {"rules": json.dumps(rules)})


def give_pseudonyms(connection: sa.Connection) -> None:
    """An entry had its author's name unless they chose another. A finished contest is left be."""
    named = sa.text(
        "SELECT entries.id, folded_name, entrant_id, keys.name AS entrant FROM entries"
        " LEFT JOIN keys ON keys.id = entrant_id WHERE contest_id = :contest"
    )
    rename = sa.text(
        "UPDATE entries SET name = :name, folded_name = :folded"
        " WHERE contest_id = :contest AND id = :id"
    )
    unfinished = sa.text("SELECT id FROM contests WHERE phase != 'finished'")
    for contest in connection.scalars(unfinished).all():
        entries = connection.execute(named, {"contest": contest}).all()
        taken, drawn, renamed = {entry.folded_name for entry in entries}, {}, {}
        for entry in entries:
            if entry.entrant and entry.folded_name == fold(entry.entrant):
                while entry.entrant_id not in drawn:
                    if fold(name := pseudonyms.draw()) not in taken:
                        drawn[entry.entrant_id] = name
                        taken.add(fold(name))
                name = renamed[entry.id] = drawn[entry.entrant_id]
                values = {"contest": contest, "id": entry.id, "name": name, "folded": fold(name)}
                connection.execute(rename, values)
        if renamed:
            rename_on_board(connection, {"contest": contest}, renamed)
            rename_in_rounds(connection, {"contest": contest}, renamed)


def rename_on_board(connection: sa.Connection, key: dict, renamed: dict[int, str]) -> None:
    """Its earlier versions, which only serve paging, go."""
    ours = "WHERE contest_id = :contest"
    current = "SELECT board_version FROM contests WHERE id = :contest"
    connection.execute(sa.text(f"DELETE FROM boards {ours} AND version < ({current})"), key)
    board = blobs.decode(connection.scalar(sa.text(f"SELECT content FROM boards {ours}"), key))[0]
    names = {seat["name"]: renamed[seat["id"]] for seat in board["seats"] if seat["id"] in renamed}
    for each in board["seats"] + board["rows"]:
        each["name"] = names.get(each["name"], each["name"])
        for old, new in names.items() if each.get("error") else ():
            each["error"] = each["error"].replace(f" against {old}", f" against {new}")
    content = {"content": blobs.encode(board)}
    connection.execute(sa.text(f"UPDATE boards SET content = :content {ours}"), key | content)


def rename_in_rounds(connection: sa.Connection, key: dict, renamed: dict[int, str]) -> None:
    """They are read until the replay ends. The one in play would bring old names back."""
    in_play = "(SELECT round_id FROM contests WHERE id = :contest)"
    for statement in (
        f"UPDATE batches SET state = 'done' WHERE tournament_id = {in_play}",
        f"UPDATE tournaments SET status = 'cancelled' WHERE id = {in_play}",
        "UPDATE contests SET round_id = NULL WHERE id = :contest",
    ):
        connection.execute(sa.text(statement), key)
    this = "WHERE tournament_id = :round AND name = :name"
    read = sa.text(f"SELECT content FROM documents {this}")
    rounds = sa.text("SELECT id FROM tournaments WHERE contest_id = :contest")
    for round_id in connection.scalars(rounds, key).all():
        roster, layout = (
            blobs.decode(connection.scalar(read, {"round": round_id, "name": name}))
            for name in ("roster", "layout")
        )
        names = zip(roster[1]["ids"].tolist(), layout[0]["names"], strict=True)
        layout[0]["names"] = [renamed.get(entry_id, name) for entry_id, name in names]
        values = {"round": round_id, "name": "layout", "content": blobs.encode(*layout)}
        connection.execute(sa.text(f"UPDATE documents SET content = :content {this}"), values)
