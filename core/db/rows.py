"""The few statements that every call pays for, without the cost of compiling a query each time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.utils import CursorWrapper

Row = TypeVar("Row", bound=models.Model)

# A longer statement serves a whole batch, which shares the cost of planning it.
MOST_PARAMS_PREPARED = 50


def fetch(sql: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with _cursor_for(params) as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


def insert(rows: Sequence[models.Model]) -> None:
    """Like `bulk_create`, in one statement."""
    database, model = connections[DEFAULT_DB_ALIAS], type(rows[0])
    fields = model._meta.concrete_fields
    params = [
        None if (value := getattr(row, field.attname)) is None else field.get_db_prep_save(value, database)
        for row in rows
        for field in fields
    ]
    values = ", ".join([placeholders_for(fields)] * len(rows))
    with _cursor_for(params) as cursor:
        cursor.execute(f"INSERT INTO {model._meta.db_table} ({_columns(model)}) VALUES {values}", params)


def select(model: type[Row], column: str, values: Sequence[str]) -> list[Row]:
    """Like `filter(column__in=values)`."""
    sql = f"SELECT {_columns(model)} FROM {model._meta.db_table} WHERE {column} IN {placeholders_for(values)}"
    convert = _converter(model, connections[DEFAULT_DB_ALIAS])
    return [model.from_db(DEFAULT_DB_ALIAS, [], row) for row in convert(fetch(sql, values))]


def update_returning(
    model: type[models.Model], changes: Mapping[str, Any], *, where: str, params: Sequence[Any], returning: str
) -> list[tuple[Any, ...]]:
    """One conditional UPDATE that says which rows it changed."""
    database = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [model._meta.get_field(name) for name in changes]
    assignments = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [field.get_db_prep_save(value, database) for field, value in zip(fields, changes.values(), strict=True)]
    sql = f"UPDATE {model._meta.db_table} SET {assignments} WHERE {where} RETURNING {returning}"
    return fetch(sql, [*values, *params])


def placeholders_for(values: Sequence[object]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def without_disk_flush() -> AbstractContextManager[None]:
    """On SQLite, commit without waiting for the disk. Such a commit survives a crash, but not a power cut."""
    return getattr(connections[DEFAULT_DB_ALIAS], "without_disk_flush", nullcontext)()


def _cursor_for(params: Sequence[Any]) -> CursorWrapper:
    """SQLite keeps its plans anyway."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    should_prepare = database.vendor == "postgresql" and len(params) <= MOST_PARAMS_PREPARED
    return database.prepared_cursor() if should_prepare else database.cursor()


@cache
def _columns(model: type[models.Model]) -> str:
    return ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)


@cache
def _converter(model: type[models.Model], database: Any) -> Callable[[Iterable[Any]], Iterable[Any]]:
    """Turns whole rows, as the driver gives them, into their fields' values."""
    compiler = model._base_manager.all().query.get_compiler(connection=database)
    converters = compiler.get_converters([field.cached_col for field in model._meta.concrete_fields])
    return partial(compiler.apply_converters, converters=converters)
