"""Runs in SQLite or PostgreSQL. Each change is one transaction, and writers take turns."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, RowMapping, select

from neurosheet.core.errors import NeurosheetError
from neurosheet.hosts.database.connection import masked, open_engine, parse, plain_errors
from neurosheet.model.run import Run
from neurosheet.store import files, schema
from neurosheet.store.packing import KeptRun
from neurosheet.store.schema import contents, parts, runs

# A writer's lock comes before it looks for the tables, so two cannot both set out to make them.
_TO_WRITE = {
    "sqlite": ("PRAGMA busy_timeout = 60000", "PRAGMA secure_delete = ON", "BEGIN IMMEDIATE"),
    "postgresql": (
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        "SET LOCAL lock_timeout = '60s'",
        "SELECT pg_advisory_xact_lock(hashtext('neurosheet_store'))",
    ),
}
_TO_READ = {
    "sqlite": ("PRAGMA busy_timeout = 60000", "BEGIN"),
    "postgresql": ("SET TRANSACTION READ ONLY",),
}
# Without it, deleted rows stay on the disk.
_VACUUM = {"sqlite": "VACUUM", "postgresql": f"VACUUM {contents}, {parts}, {runs}"}


class Store:
    """Nothing is created until a run is added."""

    def __init__(self, address: str | Path) -> None:
        if isinstance(address, Path):  # Its name may hold a ? or a %, so it is never parsed.
            url = URL.create("sqlite", database=str(address))
            self._address, self.name = url.render_as_string(), str(address)
        else:
            url, self._address, self.name = parse(address), address, masked(address)
        with plain_errors(self._address):
            self._engine = open_engine(url)
        self._dialect = self._engine.dialect.name
        is_file = self._dialect == "sqlite"
        if self._dialect not in _TO_WRITE or (is_file and url.database in (None, "", ":memory:")):
            raise NeurosheetError(
                f"{self.name} cannot keep runs. Name an SQLite file, like sqlite:///runs.sqlite, "
                "or a PostgreSQL database, like postgresql://user@host/name."
            )
        self.file = Path(str(url.database)) if is_file else None

    @property
    def is_missing(self) -> bool:
        return self.file is not None and not self.file.exists()

    def check(self) -> None:
        """Refuse now if `add` would have to. It goes through the motions, and takes them back."""
        if self.file and self.is_missing:
            files.check_creatable(self.file)
            return
        with self._writing() as connection:
            for table in (runs, contents, parts):
                connection.execute(
                    table.insert().from_select(list(table.c), table.select().limit(0))
                )
            connection.rollback()

    def add(self, kept: KeptRun, workbook: Path | None) -> None:
        if self.file:
            files.create(self.file, workbook)
        digests = {name: hashlib.sha256(part).hexdigest() for name, part in kept.parts.items()}
        with self._writing() as connection:
            known = select(contents.c.sha256).where(contents.c.sha256.in_(digests.values()))
            there = set(connection.scalars(known))
            for digest, name in {d: name for name, d in digests.items() if d not in there}.items():
                connection.execute(
                    contents.insert(), {"sha256": digest, "content": kept.parts[name]}
                )
            connection.execute(runs.insert(), _row(kept.run, workbook.name if workbook else ""))
            links = [{"run": kept.run.id, "name": name, "sha256": d} for name, d in digests.items()]
            connection.execute(parts.insert(), links)

    def runs(self) -> list[tuple[Run, str]]:
        """Each run with the name of its workbook, oldest first."""
        query = runs.select().order_by(runs.c.trained_at, runs.c.number)
        return [(_run(row), row["workbook"]) for row in self._read(query)]

    def get(self, run: Run) -> KeptRun:
        query = select(parts.c.name, contents.c.content).join(contents).where(parts.c.run == run.id)
        return KeptRun(run, {row["name"]: row["content"] for row in self._read(query)})

    def delete(self, ids: Collection[str]) -> None:
        """With the data, unless a run that stays was trained on the same."""
        with self._writing() as connection:
            connection.execute(parts.delete().where(parts.c.run.in_(ids)))
            connection.execute(runs.delete().where(runs.c.id.in_(ids)))
            is_used = select(parts).where(parts.c.sha256 == contents.c.sha256).exists()
            connection.execute(contents.delete().where(~is_used))
        fix = "The runs were deleted, but the room that they took was not given back."
        with plain_errors(self._address, fix), self._engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql(_VACUUM[self._dialect])

    def _read(self, query: Any) -> list[RowMapping]:
        if self.is_missing:
            return []
        with self._transaction(_TO_READ) as connection:
            is_set_up = schema.is_set_up(connection, self.name)
            return list(connection.execute(query).mappings()) if is_set_up else []

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._transaction(_TO_WRITE) as connection:
            if not schema.is_set_up(connection, self.name):
                schema.set_up(connection)
            yield connection

    @contextmanager
    def _transaction(self, openings: dict[str, Any]) -> Iterator[Connection]:
        fix = "Check that it is a store of runs that you may change." if self.file else ""
        with plain_errors(self._address, fix), self._engine.connect() as connection:
            for statement in openings[self._dialect]:
                connection.exec_driver_sql(statement)
            yield connection
            connection.commit()


def _row(run: Run, workbook: str) -> dict[str, Any]:
    row: dict[str, Any] = asdict(run) | {"workbook": workbook}
    row["trained_at"] = row.pop("when").astimezone(UTC).replace(tzinfo=None)
    # No database takes the stray bytes that a file's name, or a header, may have.
    return {name: _clean(cell) if isinstance(cell, str) else cell for name, cell in row.items()}


def _clean(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()


def _run(row: RowMapping) -> Run:
    when = row["trained_at"].replace(tzinfo=UTC).astimezone().replace(tzinfo=None)
    fields = {name: cell for name, cell in row.items() if name not in ("workbook", "trained_at")}
    return Run(**fields, when=when)
