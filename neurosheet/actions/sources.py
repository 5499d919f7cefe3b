"""What `--data` names: a file, or a table or query in a database."""

import os
from pathlib import Path

from neurosheet.core.errors import NeurosheetError
from neurosheet.core.host import Source
from neurosheet.hosts.database.connection import is_address
from neurosheet.hosts.database.reading import DatabaseRows, DatabaseSource
from neurosheet.hosts.database.writing import NewTable
from neurosheet.hosts.files import open_source

ADDRESS_VARIABLE = "NEUROSHEET_DATABASE"

Data = Path | DatabaseRows  # Either can be pickled, and printed without giving a password away.


def describe_data(
    data: str | os.PathLike[str] | None, table: str | None = None, query: str | None = None
) -> Data | None:
    """Nothing is opened yet. A table or query without an address takes the environment's."""
    if table is not None and query is not None:
        raise NeurosheetError("Give --table or --query, not both.")
    if isinstance(data, str) and is_address(data):
        return DatabaseRows(data, table, query)
    if table is None and query is None:
        return None if data is None else Path(data)
    if data is not None or not os.environ.get(ADDRESS_VARIABLE):
        raise NeurosheetError(
            "--table and --query need the address of a database, such as sqlite:///file.db or "
            f"postgresql://user@host/name. Give it with --data, or in {ADDRESS_VARIABLE}."
        )
    return DatabaseRows(os.environ[ADDRESS_VARIABLE], table, query)


def describe_output(
    output: str | None, table: str | None, data: Data | None
) -> Path | NewTable | None:
    """A new table goes to `output`, or beside the data, or to the environment's database."""
    if table is None:
        if output and is_address(output):
            raise NeurosheetError("Name the new table for the predictions with --output-table.")
        return Path(output) if output else None
    read_from = data.address if isinstance(data, DatabaseRows) else None
    address = output or read_from or os.environ.get(ADDRESS_VARIABLE)
    if not address or not is_address(address):
        raise NeurosheetError(
            "--output-table needs the address of a database, such as sqlite:///file.db. "
            f"Give it with --output, or in {ADDRESS_VARIABLE}."
        )
    return NewTable(address, table)


def open_data(data: Data) -> Source:
    return open_source(data) if isinstance(data, Path) else DatabaseSource(data)
