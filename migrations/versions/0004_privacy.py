"""Makes what is stored private, and lets a contest be played again on new terms."""

import json

import sqlalchemy as sa
from alembic import op

from app.catalogue import strategies as catalogue
from app.catalogue.names import fold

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
