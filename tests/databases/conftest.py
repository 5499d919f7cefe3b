import pytest

from tests.databases.databases import Database, Python

POSTGRESQL = pytest.param("postgresql", marks=pytest.mark.slow)


def _opened(request, tmp_path):
    is_file = request.param == "sqlite"
    database = Database(
        f"sqlite:///{tmp_path / 'a.db'}" if is_file else request.getfixturevalue("postgres_url")
    )
    request.addfinalizer(database.connection.close)
    return database


@pytest.fixture(params=["sqlite", POSTGRESQL])
def database(request, tmp_path):
    return _opened(request, tmp_path)


@pytest.fixture(params=["sqlite", POSTGRESQL, "python"])
def language(request, tmp_path):
    return Python() if request.param == "python" else _opened(request, tmp_path)
