from typing import Any

from ninja import Query, Router

from connectors import catalog, connections
from connectors.connector import Connector
from doorkeep.api.auth import VIEWER, Request
from doorkeep.api.schema import Out, Page, Window, page

router = Router(by_alias=True)


class ConnectorOut(Out):
    key: str
    name: str
    summary: str
    # False for an experimental connector while Memory connectors is off.
    available: bool
    default_url: str
    uses_oauth: bool
    required_config: list[str]
    default_instructions: str | None


@router.get("/connectors", response=Page[ConnectorOut], auth=VIEWER)
def list_connectors(request: Request, window: Query[Window]) -> Any:
    offered = connections.offered_connectors()
    return page(list(catalog.by_key().values()), window, lambda each: _present(each, each in offered))


def _present(connector: Connector, is_offered: bool) -> ConnectorOut:
    return ConnectorOut(
        key=connector.key,
        name=connector.name,
        summary=connector.summary,
        available=is_offered,
        default_url=connector.default_url,
        uses_oauth=bool(connector.scopes),
        required_config=[field.key for field in connector.config_fields if field.is_required],
        default_instructions=connector.template.text if connector.template else None,
    )
