"""PostgreSQL, set up for many short statements."""

from django.db.backends.postgresql import base, schema
from django.db.backends.utils import CursorWrapper


class SchemaEditor(schema.DatabaseSchemaEditor):
    def _create_like_index_sql(self, *_: object) -> None:
        """Ids are text, so Django would index each one a second time, for a LIKE that nothing uses."""


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = SchemaEditor

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # Compiling a query takes longer than any of ours takes to run.
        self.connection.execute("SET jit = off")

    def prepared_cursor(self) -> CursorWrapper:
        """Django's own cursors write the values into the text, so the server plans each statement anew."""
        self.close_if_health_check_failed()
        self.ensure_connection()
        return self._prepare_cursor(base.ServerBindingCursor(self.connection))  # type: ignore[attr-defined]
