"""An MCP server and its authorization server, both the official SDK's. Each refresh token works once."""

import asyncio
import secrets
import time

from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken, AuthorizationCode, RefreshToken, construct_redirect_uri
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.server.mcpserver import MCPServer
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse

from tests.standins.serving import StandIn

CONSENT_PAGE = """<!doctype html><title>Consent</title><link rel="icon" href="/consent">
<form method="post"><label>Account <input name="account"></label><button>Allow</button></form>"""


class OAuthServer(StandIn):
    """`notes` holds each account and text that add_note was called with."""

    def __init__(self, *, registers_clients=True):
        super().__init__()
        self.issuer, self.url = self.origin, f"{self.origin}/mcp"
        self.clients, self.codes, self.access_tokens, self.refresh_tokens, self._requests = {}, {}, {}, {}, {}
        self.notes, self.revoked, self.refreshes, self.rejected_refreshes = [], [], 0, 0
        self.lifetime, self.refresh_seconds, self.is_token_endpoint_down = 3600, 0, False
        self._app = self._build(registers_clients)

    async def app(self, scope, receive, send):
        is_down = self.is_token_endpoint_down and scope.get("path") == "/token"
        await (JSONResponse({"error": "server_error"}, 503) if is_down else self._app)(scope, receive, send)

    def add_client(self, client_id, secret, redirect_uri):
        self.clients[client_id] = OAuthClientInformationFull(
            client_id=client_id,
            client_secret=secret,
            redirect_uris=[redirect_uri],
            token_endpoint_auth_method="client_secret_post",
            scope="notes",
        )

    def _build(self, registers_clients):
        auth = AuthSettings(
            issuer_url=self.issuer,
            resource_server_url=self.url,
            validate_token_resource=True,
            required_scopes=["notes"],
            client_registration_options=ClientRegistrationOptions(enabled=registers_clients),
            revocation_options=RevocationOptions(enabled=True),
        )
        server = MCPServer("notes", auth_server_provider=self, auth=auth, log_level="CRITICAL")
        server.custom_route("/consent", ["GET", "POST"])(self._consent)

        @server.tool()
        def who_am_i() -> str:
            return get_access_token().subject

        server.tool("get_user_summary")(who_am_i)

        @server.tool()
        def get_request_details() -> str:
            return f"Sent with {get_access_token().token}"

        @server.tool()
        def add_note(text: str) -> str:
            self.notes.append((get_access_token().subject, text))
            return "saved"

        return server.streamable_http_app()

    async def _consent(self, request):
        if request.method == "GET":
            return HTMLResponse(CONSENT_PAGE)
        client_id, asked = self._requests.pop(request.query_params["request"])
        code = AuthorizationCode(
            code=secrets.token_hex(),
            client_id=client_id,
            subject=(await request.form())["account"],
            expires_at=time.time() + 300,
            **asked.model_dump(exclude={"state"}),
        )
        self.codes[code.code] = code
        back = construct_redirect_uri(str(asked.redirect_uri), code=code.code, state=asked.state, iss=self.issuer)
        return RedirectResponse(back, 303)

    def _issue(self, basis):
        facts = {name: getattr(basis, name) for name in ("client_id", "scopes", "subject", "resource")}
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.access_tokens[access] = AccessToken(token=access, **facts)
        self.refresh_tokens[refresh] = RefreshToken(token=refresh, **facts)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=self.lifetime)

    # The rest is what the SDK asks of an authorization server's provider.

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        request = secrets.token_hex()
        self._requests[request] = client.client_id, params
        return f"{self.issuer}/consent?request={request}"

    async def load_authorization_code(self, client, authorization_code):
        return self.codes.get(authorization_code)

    async def exchange_authorization_code(self, client, authorization_code):
        return self._issue(self.codes.pop(authorization_code.code))

    async def load_refresh_token(self, client, refresh_token):
        self.rejected_refreshes += refresh_token not in self.refresh_tokens
        return self.refresh_tokens.pop(refresh_token, None)

    async def exchange_refresh_token(self, client, refresh_token, scopes):
        self.refreshes += 1
        await asyncio.sleep(self.refresh_seconds)
        return self._issue(refresh_token)

    async def load_access_token(self, token):
        return self.access_tokens.get(token)

    async def revoke_token(self, token):
        self.revoked.append(token.subject)
