"""Times one page of each kind that links lead to, each REST list, and the filters that are hardest to serve."""

import re
import statistics
import time

import httpx

from tests.harness.install import Install

PASSWORD = "a benchmark's password"
SHOWN = 12


def report(install: Install) -> None:
    install.give_password("admin", "admin-0", PASSWORD)
    api = install.api("admin", "admin-0")
    client = httpx.Client(base_url=install.url, headers=api.http.headers, follow_redirects=True, timeout=120)
    csrf = client.get("/sign-in/").cookies["doorkeep_csrf"]
    client.post("/sign-in/", data={"username": "admin-0", "password": PASSWORD, "csrfmiddlewaretoken": csrf})
    ids = {"agents": api.items("/agents")[0]["id"], "connections": api.items("/connections")[1]["id"]}
    other_connection, me = api.items("/connections")[2]["id"], api.get("/me")["id"]

    routes = (route for route, methods in api.get("/openapi.json")["paths"].items() if "get" in methods)
    lists = (route.replace("{id}", ids.get(route.split("/")[2], "{id}")) for route in routes)
    to_visit = [
        "/",
        "/?span=month",
        f"/connectors/{ids['connections']}/",
        f"/activity/?agent={ids['agents']}&status=unknown",
        f"/activity/?agent={ids['agents']}&connection={other_connection}&status=succeeded",
        f"/audit/?person={me}",
        "/audit/?search=xylophone",
        "/api/approvals?status=pending",
        f"/api/calls?agentId={ids['agents']}",
        "/api/calls?status=succeeded",
        f"/api/calls?agentId={ids['agents']}&status=failed",
        f"/api/calls?agentId={ids['agents']}&connectionId={other_connection}",
        f"/api/calls?connectionId={other_connection}&status=unknown",
        f"/api/approvals?agentId={ids['agents']}",
        "/api/approvals?status=succeeded",
        f"/api/audit?agentId={ids['agents']}&personId={me}",
        f"/api/audit?personId={me}",
        *(path for path in lists if "{" not in path),
    ]
    timed: dict[str, float] = {}
    while to_visit:
        kind = re.sub(r"[0-9a-f]{30}", "…", path := to_visit.pop())
        if kind not in timed and "export" not in path and (reply := client.get(path)).is_success:
            timed[kind] = statistics.median(_milliseconds(client, path) for _ in range(5))
            to_visit += re.findall(r'<a [^>]*href="(/[^"?#]*)"', reply.text)
    print(f"{len(timed)} pages and lists, with a median of {statistics.median(timed.values()):.0f} ms. The slowest:")
    for kind in sorted(timed, key=timed.__getitem__, reverse=True)[:SHOWN]:
        print(f"  {timed[kind]:5.0f} ms  {kind}")


def _milliseconds(client: httpx.Client, path: str) -> float:
    began = time.perf_counter()
    client.get(path).raise_for_status()
    return (time.perf_counter() - began) * 1000
