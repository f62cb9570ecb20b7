"""A look at what an install has stored."""

import sqlite3
from contextlib import closing

import psycopg

SQLITE_FILE = "doorkeep.sqlite3"


def open_database(install):
    url = install.environment["DATABASE_URL"]
    return closing(psycopg.connect(url) if url else sqlite3.connect(install.home / SQLITE_FILE, timeout=30))


def query(install, sql):
    with open_database(install) as database:
        return database.execute(sql).fetchall()


def policy_version(install):
    return query(install, "SELECT policy_version FROM core_install")


def stored_bytes(install):
    """Every value in the database, to search."""
    if install.environment["DATABASE_URL"]:
        tables = query(install, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    else:
        tables = query(install, "SELECT name FROM sqlite_master WHERE type = 'table'")
    with open_database(install) as database:
        rows = (row for (name,) in tables for row in database.execute(f'SELECT * FROM "{name}"'))
        return b"\n".join(value if isinstance(value, bytes) else str(value).encode() for row in rows for value in row)


def everything_stored(install):
    """The database's values and the data folder's files, with the log and SQLite's free pages, to search."""
    files = (path.read_bytes() for path in install.home.iterdir() if path.is_file())
    text = b"\n".join([stored_bytes(install), *files]).decode("latin-1")
    assert install.admin.get("/me")["id"] in text, "what is no secret can be found"
    return text
