"""Uses each feature with a secret in every field, and then makes it fail. Servers repeat the secrets that they get.

Each step checks that its secrets really reached the server that they are for.
"""

import base64
import json
import secrets
import sys
from pathlib import Path

from starlette.responses import JSONResponse, PlainTextResponse

from tests.grants import stdio_server
from tests.grants.oauth_server import OAuthServer
from tests.harness.api import Api
from tests.harness.programs import free_port
from tests.harness.runs import finish
from tests.harness.tool_server import ToolServer
from tests.harness.visitor import Visitor
from tests.harness.waiting import eventually
from tests.standins.http_agent import HttpAgent, call_tool
from tests.standins.openai_server import OpenAiServer, refuse, say


class Recording(ToolServer):
    """`last` is the query and the credentials of the newest request."""

    async def respond(self, request):
        given = [value for name, value in request.headers.items() if name in ("authorization", "x-api-key")]
        self.last = " ".join([request.url.query, *given])
        return await super().respond(request)

    def repeat(self, _):
        return {"content": [{"type": "text", "text": f"You sent {self.last}"}]}


class Tour:
    def __init__(self, watch):
        self.watch, self.install, self.plant = watch, watch.install, watch.plant
        self.api, self.operator = self.install.admin, self.install.api("operator")
        self.browser = self.new_browser()
        self.nowhere = f"http://127.0.0.1:{free_port()}"
        for name, api in (("admin", self.api), ("operator", self.operator)):
            self.plant(f"{name}'s API token", api.token)
            watch.listen("API", api.http)
        self.agent = self.add_agent("Tester")

    def new_browser(self):
        visitor = Visitor(self.install.url)
        self.watch.listen("pages", visitor.http)
        visitor.http.get("/sign-in/")
        return visitor

    def add_agent(self, name, **fields):
        agent = self.install.add_agent(name, holdSeconds=0, **fields)
        self.watch.shown_once(f"token of the agent {name}", agent.token)
        self.watch.listen("MCP", agent.http)
        return agent

    def assert_reached(self, received, *names):
        assert [name for name in names if self.watch.planted[name] not in str(received)] == []

    def assert_refused(self, method, path, body):
        assert self.api.http.request(method, path, json=body).status_code in (400, 422)

    def assert_form_refused(self, path, **fields):
        assert self.browser.post(path, **fields).status_code in (200, 400, 422)

    def sign_in(self):
        setup, password, new = self.install.setup_link, self.plant("password"), self.plant("new password")
        self.plant("first-start link", setup.split("/")[-2])
        self.assert_form_refused(setup, username="", password=password)
        assert self.browser.post(setup, username="admin", password=password).is_redirect
        stranger = self.new_browser()
        assert not stranger.post("/sign-in/", username="admin", password=self.plant("wrong password")).is_redirect
        assert not stranger.post("/sign-in/", username=password, password=password).is_redirect
        self.watch.shown_once("password", password, "pages")
        assert stranger.http.get(setup).status_code == 404
        self.assert_form_refused("/settings/account/", form="password", current_password=new, password=password)
        assert self.browser.post(
            "/settings/account/", form="password", current_password=password, password=new
        ).is_redirect
        self.assert_refused("POST", "/me/password", {"currentPassword": password, "password": [new]})
        self.plant("session cookie", self.browser.http.cookies["doorkeep_session"])

        token = self.watch.shown_once("API token made over REST", self.api.post("/me/tokens", {})["token"])
        assert Api(self.install.url, token).get("/me")["username"] == "admin"
        wrong = Api(self.install.url, self.plant("wrong token")).http
        self.watch.listen("API", wrong)
        assert wrong.get("/me").status_code == self.agent.post("ping", headers=wrong.headers).status_code == 401

    def single_sign_on(self, provider):
        link = self.api.post("/people", {"username": "approver", "role": "approver"})["link"]["url"]
        self.watch.shown_once("invitation", link.split("/")[-2])
        invited = self.new_browser()
        provider.add_user("approver", email="approver@example.com")
        back = provider.http.post(invited.post(link, sso="yes").headers["location"], data={"sub": "approver"})
        assert back.is_redirect, (back.url, back.text)
        assert invited.http.get(back.headers["location"]).is_redirect
        assert invited.http.get("/").status_code == 200
        assert not self.new_browser().http.get(back.headers["location"]).is_redirect

    def notifications(self, receiver):
        signing = self.plant("signing secret", base64.b64encode(secrets.token_bytes(32)).decode())
        webhook = {"kind": "webhook", "url": f"{receiver.url}/{self.plant('webhook path')}", "secret": signing}
        apprise = {
            "url": f"json://user:{self.plant('Apprise password')}@{receiver.address}/{self.plant('Apprise path')}"
        }
        for body in (webhook, apprise):
            test = f"/channels/{self.api.post('/channels', body | {'team': True, 'gatherSeconds': 1})['id']}/test"
            for receiver.status in (500, 200):
                self.api.http.post(test)
            broken = body | {"url": f"no{body['url']}"}
            self.assert_refused("POST", "/channels", broken)
            self.assert_form_refused(
                "/settings/notifications/add/", **{"kind": "apprise", "gather_seconds": 1} | broken
            )
        unreachable = self.api.post(
            "/channels", webhook | {"url": f"{self.nowhere}/?key={self.plant('webhook query')}"}
        )
        self.api.http.post(f"/channels/{unreachable['id']}/test")
        self.assert_reached(receiver.requests, "webhook path", "Apprise path")
        login = base64.b64encode(f"user:{self.plant('Apprise password')}".encode()).decode()
        assert login in str(receiver.requests)

    def connections(self, receiver):
        """Returns the id of an approved call."""
        key, header, query = map(self.plant, ("connection key", "connection header", "connection URL query"))
        with Recording(key=key) as server:
            server.answers = dict.fromkeys(("get_note", "delete_note"), server.repeat)
            body = {"url": f"{server.url}?key={query}", "apiKey": key, "headers": {"X-Api-Key": header}}
            connection = self.install.connect(body["url"], self.agent, apiKey=key, headers=body["headers"])
            get, add, delete = (connection.tool(f"{verb}_note") for verb in ("get", "add", "delete"))
            self.agent.tools()
            self.agent.call("doorkeep_instructions")
            assert "You sent" in self.agent.call(get).text
            self.assert_reached(server.last, "connection key", "connection header", "connection URL query")
            call_id = self.agent.call(delete).call_id
            eventually(lambda: call_id in str(receiver.requests), seconds=90)
            self.api.settled(self.api.approve(call_id)["id"])
            assert "You sent" in self.agent.wait(call_id).text
            self.agent.call(delete, text="left open")

            connection.set("add_note", "allowed")
            error = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32000, "message": server.last}}
            failures = [JSONResponse(error), *(PlainTextResponse(server.last, status) for status in (200, 400, 500))]
            for server.answers["add_note"] in failures:
                assert self.agent.post("tools/call", {"name": add}).is_success
            wrong = self.plant("rejected connection key")
            self.assert_refused("PATCH", connection.path, {"apiKey": wrong})
            self.assert_form_refused(f"/connectors/{connection.id}/credentials/", api_key=wrong, headers=header)
        assert self.agent.call(get)["isError"]
        self.assert_refused("POST", f"{connection.path}/refresh", None)

        new = {"connector": "custom", "agents": []} | body
        for mistake in ({}, {"apiKey": [key]}, {"headers": {f"Bearer {header}": ""}}):
            self.assert_refused("POST", "/connections", new | mistake)
        form = {"url": server.url, "audience": "chosen", "starting_permissions": "recommended"}
        hidden = {"api_key": key, "headers": f"X-Api-Key: {header}", "client_secret": key, "environment": f"KEY={key}"}
        self.assert_form_refused("/connectors/add/custom/", **form, **hidden)
        return call_id

    def personal_grants(self):
        with Recording() as server:
            server.answers["get_note"] = server.repeat
            agent = self.add_agent("Personal", api=self.operator)
            connection = self.install.connect(server.url, agent, credentialFor="personal")
            own = {"apiKey": self.plant("personal key"), "headers": {"X-Api-Key": self.plant("personal header")}}
            self.operator.post(f"{connection.path}/grants", own)
            assert "You sent" in agent.call(connection.tool("get_note")).text
            self.assert_reached(server.last, "personal key", "personal header")
            server.key = "another"
            assert agent.call(connection.tool("get_note"))["isError"]

    def oauth(self):
        with OAuthServer(registers_clients=False) as server:
            client = {"clientId": "doorkeep", "clientSecret": self.plant("OAuth client secret")}
            server.add_client(*client.values(), f"{self.install.url}/oauth/callback/")
            connection = self.install.connect(server.url, self.agent, oauth=client)
            self.browser.sign_in_to(connection, "team")
            for number in range(2):
                assert "Sent with" in self.agent.call(connection.tool("get_request_details")).text
                self.plant(f"access token {number}", *server.access_tokens)
                self.plant(f"refresh token {number}", *server.refresh_tokens)
                server.access_tokens.clear()
            for server.is_token_endpoint_down in (True, False):
                assert self.agent.call(connection.tool("who_am_i"))["isError"]
                server.refresh_tokens.clear()

    def imports(self):
        with Recording(key=self.plant("imported key")) as server:
            server.answers["get_note"] = server.repeat
            headers = {"Authorization": f"Bearer {server.key}", "X-Api-Key": "${KEY}"}
            servers = {
                "imported": {"url": f"{server.url}?key={self.plant('imported URL query')}", "headers": headers},
                "down": {"url": self.nowhere, "headers": headers},
                "local": {"command": "no-such-program", "args": ["--token", server.key], "env": {"KEY": server.key}},
            }
            text, values = json.dumps({"mcpServers": servers}), {"KEY": self.plant("imported placeholder")}
            self.api.post("/imports/preview", {"text": text})
            self.api.post("/imports", {"text": text, "agents": [self.agent.id], "values": values})
            self.assert_reached(server.last, "imported key", "imported URL query", "imported placeholder")
            assert "You sent" in self.agent.call("imported_get_note").text
            self.assert_refused("POST", "/imports/preview", {"text": text[:-9]})
            for pasted in (text, text[:-9]):
                self.assert_form_refused("/connectors/add/custom/import/", text=pasted)

    def stdio(self):
        command = [sys.executable, stdio_server.__file__, "--token", self.plant("stdio argument")]
        body = {"command": command, "environment": {"SERVICE_TOKEN": self.plant("stdio variable")}}
        connection = self.install.connect(None, self.agent, startingPermissions="allow_all", **body)
        for name in ("get_environment", "get_arguments"):
            assert "[REDACTED]" in self.agent.call(connection.tool(name)).text
        assert self.agent.call(connection.tool("save_and_crash"))["isError"]
        broken = body | {"connector": "custom", "agents": [], "command": [*command, "--broken"]}
        self.assert_refused("POST", "/connections", broken)

    def memory(self, honcho):
        key, wrong = self.plant("memory key", honcho.workspace_key("people")), self.plant("rejected memory key")
        place = {"provider": "honcho", "url": honcho.url, "workspaceId": "people"}
        for tried, is_ok in ((wrong, False), (key, True)):
            self.api.patch("/settings", {"memoryConnectors": True, "memory": place | {"apiKey": tried}})
            self.api.http.post("/settings/memory/workspace")
            assert self.api.post("/settings/memory/test")["ok"] is is_ok
        self.assert_refused("PATCH", "/settings", {"memory": {"url": "no URL", "apiKey": key}})
        form = {"provider": "honcho", "url": honcho.url, "workspace_id": "people", "max_context_tokens": 900}
        self.assert_form_refused("/settings/memory/", **form, api_key=wrong, test="")
        self.assert_form_refused("/settings/memory/", **form | {"url": "no URL"}, api_key=key)

        tools = {"apiKey": self.plant("Honcho connection key", honcho.admin_key), "config": {"workspaceId": "tools"}}
        connection = self.install.connect(honcho.mcp_url, self.agent, connector="honcho", **tools)
        assert not self.agent.call(connection.tool("list_peers")).get("isError")
        honcho.fail("error", path="/representation")
        honcho.fail("refuse", path="/messages")

    def run(self, agent, status):
        run = finish(self.api, agent)
        assert run["status"] == status, run

    def http_adapter(self):
        header, query = self.plant("adapter header"), self.plant("adapter URL query")

        def answer(job):
            self.plant("run token", job["mcp"]["token"])
            self.watch.add("MCP", "a run's call", str(call_tool(job, "doorkeep_instructions")))
            self.watch.add("adapter JSON", "job", json.dumps(job | {"mcp": None}))
            return {"output": said(job), "session": said(job)}

        def said(job):
            return f"{remote.headers[-1]['x-api-key']} key={query} {job['mcp']['token']}"

        with HttpAgent(answer) as remote:
            adapter = {"type": "http", "url": f"{remote.url}?key={query}", "headers": {"X-Api-Key": header}}
            agent = self.add_agent("Remote", adapter=adapter)
            self.run(agent, "succeeded")
            self.run(agent, "succeeded")
            self.assert_reached(remote.headers, "adapter header")
            remote.answer = lambda job: PlainTextResponse(said(job), 500)
            self.run(agent, "failed")
        self.run(agent, "failed")
        self.assert_refused("PATCH", f"/agents/{agent.id}", {"adapter": adapter | {"timeoutSeconds": -1}})
        hidden = {"api_key": header, "headers": header, "environment": header}
        self.assert_form_refused(f"/agents/{agent.id}/adapter/", type="http", timeout_seconds=9, **hidden)

        outside = Api(self.install.url, agent.token)
        self.watch.listen("API", outside.http)
        turn = outside.post("/turns", {"input": "Hello"})
        self.watch.shown_once("turn token", turn["mcp"]["token"])
        outside.post(f"/turns/{turn['runId']}/end", {"status": "succeeded"})

    def model_adapter(self):
        key, header = self.plant("model key"), self.plant("model header")
        with OpenAiServer(say(f"{key} {header}"), refuse(400, f"{key} {header}"), key=key) as model:
            adapter = {"type": "model", "url": model.url, "model": "small", "apiKey": key}
            agent = self.add_agent("Model", adapter=adapter | {"headers": {"X-Api-Key": header}})
            self.run(agent, "succeeded")
            self.run(agent, "failed")
            model.key = "another"
            self.run(agent, "failed")
            self.assert_reached(model.headers, "model key", "model header")

    def process_adapter(self, folder):
        environment = {"SERVICE_TOKEN": self.plant("process variable")}
        for ending, status in (("print", "succeeded"), ("exit", "failed")):
            script = f"import os; told = str(os.environ); open('told', 'w').write(told); {ending}(told)"
            adapter = {"type": "process", "command": [sys.executable, "-c", script], "folder": str(folder)}
            self.run(self.add_agent(f"Process that {status}", adapter=adapter | {"environment": environment}), status)
            self.assert_reached(Path(folder, "told").read_text(), "process variable")
