"""The audit log as a download, a batch at a time."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from enum import StrEnum
from functools import lru_cache

import msgspec
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from pydantic.alias_generators import to_camel

from core import audit, jsontext
from core.models import Person
from doorkeep.records.entries import Entry
from doorkeep.records.selection import Selection

_COLUMNS = {to_camel(part.name): part.name for part in fields(Entry)}
# Where a spreadsheet could start a formula. Some split a line at each semicolon or tab, whatever the quotes say.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")


class Format(StrEnum):
    CSV = "csv"
    JSON_LINES = "jsonl"


def download(*, actor: Person, selection: Selection, format: Format) -> StreamingHttpResponse:
    write, content_type = (_csv, "text/csv") if format == Format.CSV else (_json_lines, "application/x-ndjson")
    audit.record(actor, "audit.exported", "exported the audit log")
    filename = f"doorkeep-audit-{timezone.localdate()}.{format}"
    return StreamingHttpResponse(
        write(selection.batches()),
        content_type=f"{content_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


def _json_lines(batches: Iterable[list[Entry]]) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for batch in batches:
        yield encoder.encode_lines({name: getattr(entry, part) for name, part in _COLUMNS.items()} for entry in batch)


def _csv(batches: Iterable[list[Entry]]) -> Iterator[bytes]:
    # Without the mark, Excel doesn't read the file as UTF-8.
    yield codecs.BOM_UTF8 + _csv_rows([_COLUMNS])
    for batch in batches:
        yield _csv_rows([_cell(getattr(entry, part)) for part in _COLUMNS.values()] for entry in batch)


def _csv_rows(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _cell(value: object) -> str:
    if not value:
        return ""
    return _as_text(value if isinstance(value, str) else jsontext.encode(value).decode().strip('"'))


# Most cells repeat one that came shortly before.
@lru_cache(maxsize=1000)
def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", cell)
