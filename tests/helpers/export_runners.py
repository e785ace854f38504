"""Run a model's exports as their users would. The servers are those that `.ci/databases` starts."""

import atexit
import csv
import datetime
import os
import sqlite3
import tempfile
import uuid
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

# For each engine: the types of a column of text, booleans, integers, floats, 32-bit floats, and each kind of time.
KINDS = ("text", "bool", "int", "float", "float32", "date", "datetime", "instant", "time", "timedelta")
TYPES = {
    "sqlite": "TEXT,INTEGER,INTEGER,REAL,REAL,DATE,TIMESTAMP,TIMESTAMP,TIME,TEXT",
    "duckdb": "TEXT,BOOLEAN,BIGINT,DOUBLE,FLOAT,DATE,TIMESTAMP,TIMESTAMPTZ,TIME,INTERVAL",
    "postgresql": "TEXT,BOOLEAN,BIGINT,DOUBLE PRECISION,REAL,DATE,TIMESTAMP,TIMESTAMPTZ,TIME,INTERVAL",
    "mysql": "TEXT,BOOLEAN,BIGINT,DOUBLE,FLOAT,DATE,DATETIME(6),TIMESTAMP(6),TIME(6),TEXT",
}
TYPES["mariadb"] = TYPES["mysql"]
ZONE = "Asia/Kathmandu"  # of the session, which must not matter


def kind_of(values):
    values = [value for value in values if value is not None]
    kinds = {"instant" if getattr(value, "tzinfo", None) else type(value).__name__ for value in values}
    return "float" if kinds <= {"int", "float"} and kinds != {"int"} else kinds.pop() if kinds < {*KINDS} else "text"


def server(name):
    if not (folder := os.environ.get("ID3TREE_DATABASES")) or not Path(folder, name).exists():
        pytest.skip(f"no {name} server: see .ci/databases")
    return Path(folder, name)


@cache
def session(engine):
    """A cursor that the tests share, since connecting takes longer than most of them do."""
    if engine == "sqlite":
        database = sqlite3.connect(":memory:")
    elif engine == "duckdb":
        database = pytest.importorskip("duckdb").connect(config={"threads": 1})
    elif engine == "postgresql":
        host = str(server("postgresql"))
        database = pytest.importorskip("psycopg").connect(host=host, user="postgres", autocommit=True)
    else:
        socket = str(server(engine) / "socket")
        database = pytest.importorskip("pymysql").connect(unix_socket=socket, user="root", autocommit=True)
    atexit.register(database.close)
    cursor = database if engine == "duckdb" else database.cursor()
    if engine in ("duckdb", "postgresql"):
        cursor.execute(f"SET TimeZone = '{ZONE}'")
    if engine in ("mysql", "mariadb"):
        cursor.execute("CREATE DATABASE IF NOT EXISTS exports CHARACTER SET utf8mb4")
        cursor.execute("USE exports")
    return cursor


@contextmanager
def connect(engine):
    """A cursor with which to make the table t, which is dropped afterwards."""
    cursor = session(engine)
    try:
        yield cursor
    finally:
        cursor.execute("DROP TABLE IF EXISTS t")


def load(cursor, engine, rows, column_type=None):
    """Make the table t, with a type for each column that suits its values, and the row's number in `position`."""
    quote, types = "`" if engine in ("mysql", "mariadb") else '"', dict(zip(KINDS, TYPES[engine].split(",")))
    columns = [
        f"{quote}{str(name).replace(quote, quote * 2)}{quote} "
        + (column_type or types[kind_of(row[name] for row in rows)])
        for name in rows[0]
    ]
    cursor.execute(f"CREATE TEMPORARY TABLE t (position_ INTEGER, {', '.join(columns)})")
    cells = [[at, *(cell_for(engine, value) for value in row.values())] for at, row in enumerate(rows)]
    if engine != "duckdb":
        blanks = ",".join(["?" if engine == "sqlite" else "%s"] * len(cells[0]))
        cursor.executemany(f"INSERT INTO t VALUES ({blanks})", cells)
        return
    with tempfile.TemporaryDirectory() as folder:  # DuckDB is slow to take parameters
        null, path = uuid.uuid4().hex, Path(folder, "rows.csv")
        with open(path, "w", newline="", encoding="utf-8") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([null if c is None else c for c in row] for row in cells)
        options = f"""AUTO_DETECT false, NULL '{null}', QUOTE '"', ESCAPE '"', NEW_LINE '\\r\\n'"""
        cursor.execute(f"COPY t FROM '{path}' ({options})")


def cell_for(engine, value):
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()} seconds"
    if engine == "sqlite" and isinstance(value, datetime.date | datetime.time):
        return str(value)
    return value.item() if hasattr(value, "item") else value


def select(cursor, expression, order="position_"):
    cursor.execute(f"SELECT {expression} FROM t ORDER BY {order}")
    return [answer for (answer,) in cursor.fetchall()]


class InSql:
    """Gives a model's SQL, and rows, to one engine."""

    def __init__(self, engine, dialect):
        self.engine, self.dialect = engine, dialect
        self.__name__ = f"in_{engine}" if dialect else f"portable_in_{engine}"

    def __call__(self, model, rows, output="class", positive=None, column_type=None):
        expression = model.to_sql(output, positive=positive, dialect=self.dialect)
        with connect(self.engine) as cursor:
            load(cursor, self.engine, rows, column_type)
            return select(cursor, expression)


def in_python(model, rows, output="class", positive=None):
    """From the bytes that a file would hold, and with no way to import a package."""

    def standard_import(name, *rest):
        assert name == "datetime" or name.startswith("numpy._core")  # an old NumPy loads this to compare its values
        return __import__(name, *rest)

    namespace = {"__builtins__": __builtins__ | {"__import__": standard_import}}
    exec(model.to_python().encode(), namespace)
    if output == "probability":
        return [namespace["predict_proba"](row)[positive] for row in rows]
    return [namespace["predict" if output == "class" else "leaf"](row) for row in rows]


def by_explaining(model, rows):
    return [model.explain(row).prediction for row in rows]


in_sqlite, in_duckdb = InSql("sqlite", None), InSql("duckdb", None)
DIALECTS = [InSql(engine, engine.replace("mariadb", "mysql")) for engine in TYPES]
RUNNERS = [in_sqlite, in_duckdb, *DIALECTS, in_python]
# The default run has the two that start at once.
_ENGINES = [in_sqlite, *(pytest.param(run, marks=pytest.mark.slow) for run in (in_duckdb, *DIALECTS))]
every_engine = pytest.mark.parametrize("run", _ENGINES)
every_runner = pytest.mark.parametrize("run", [*_ENGINES, in_python])


def is_mysql(run):
    return getattr(run, "dialect", None) == "mysql"


def gives_no_answer(run, model, row, **options):
    """Whether it gives NULL, or an error that is not the fault of the query's syntax."""
    try:
        return run(model, [row], **options) == [None]
    except Exception as error:
        return (
            type(error).__name__
            in (
                *("ValueError", "KeyError", "ConversionException", "BinderException"),
                *("InvalidTextRepresentation", "DatetimeFieldOverflow", "UndefinedColumn"),
            )
            or "no such column" in str(error)
            or "Unknown column" in str(error)
        )
