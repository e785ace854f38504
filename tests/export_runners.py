"""Run a model's exports as their users would."""

import csv
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest


def quoted(name):
    return '"' + str(name).replace('"', '""') + '"'


def sql_type(values):
    kinds = {type(value) for value in values}
    return "TEXT" if str in kinds else "BOOLEAN" if bool in kinds else "BIGINT" if kinds == {int} else "DOUBLE"


def create_table(rows):
    columns = ", ".join(f"{quoted(name)} {sql_type(row[name] for row in rows)}" for name in rows[0])
    return f"CREATE TABLE t ({columns})"


def in_sqlite(model, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(create_table(rows))
        database.executemany(f"INSERT INTO t VALUES ({','.join('?' * len(rows[0]))})", [[*r.values()] for r in rows])
        return [answer for (answer,) in database.execute(f"SELECT {model.to_sql()} FROM t ORDER BY rowid")]


def in_duckdb(model, rows):
    """The rows go through a file, since DuckDB is slow to take them as parameters."""
    with pytest.importorskip("duckdb").connect() as database, tempfile.TemporaryDirectory() as folder:
        with open(path := Path(folder, "rows.csv"), "w", newline="", encoding="utf-8") as file:
            cells = (["<null>" if value is None else value for value in row.values()] for row in rows)
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows(cells)
        database.execute(create_table(rows))
        database.execute(f"""COPY t FROM '{path}' (AUTO_DETECT false, NULL '<null>', QUOTE '"', NEW_LINE '\\r\\n')""")
        return [answer for (answer,) in database.execute(f"SELECT {model.to_sql()} FROM t ORDER BY rowid").fetchall()]


def in_python(model, rows):
    """With no way to import, and from the bytes that a file would hold."""
    namespace = {"__builtins__": {f.__name__: f for f in (float, type, str, isinstance, hasattr)}}
    exec(model.to_python().encode(), namespace)
    return [namespace["predict"](row) for row in rows]


def by_explaining(model, rows):
    return [model.explain(row).prediction for row in rows]


RUNNERS = [in_sqlite, in_duckdb, in_python]
