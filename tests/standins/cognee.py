"""A stand-in for the parts of Cognee's REST API that Doorkeep uses, after its published routers."""

from collections import defaultdict

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.standins.serving import StandIn


class Cognee(StandIn):
    """The cloud lists datasets at a path with a slash, and a self-hosted server at one without."""

    key = "cognee-stand-in-key-0123456789"

    def __init__(self, *, is_cloud=True):
        super().__init__()
        self.datasets, self.sessions = defaultdict(dict), defaultdict(list)
        self.url, self.posts, self.next_reply = self.origin, [], None
        posts = {
            "remember": self._remember,
            "remember/entry": self._entry,
            "recall": self._recall,
            "forget": self._forget,
        }
        routes = [Route(f"/api/v1/{path}", self._guarded(work), methods=["POST"]) for path, work in posts.items()]
        routes.append(Route("/api/v1/datasets" + "/" * is_cloud, self._guarded(self._list)))
        self.app = Starlette(routes=routes)

    def _guarded(self, work):
        async def endpoint(request):
            if request.headers.get("x-api-key") != self.key:
                return JSONResponse({"detail": "Unauthorized"}, 401)
            if request.method == "GET":
                return JSONResponse(work())
            if request.headers["content-type"] == "application/json":
                body = await request.json()
            else:
                async with request.form() as form:
                    body = {**form, "data": (form["data"].filename, (await form["data"].read()).decode())}
            self.posts.append(body)
            reply, self.next_reply = self.next_reply, None
            return reply or work(body)

        return endpoint

    def _list(self):
        return [{"id": str(number), "name": name} for number, name in enumerate(self.datasets)]

    def _remember(self, form):
        dataset, (filename, text) = form["datasetName"], form["data"]
        if " " in dataset or "." in dataset:
            return JSONResponse({"error": "Dataset name cannot contain spaces or dots."}, 409)
        self.datasets[dataset][filename] = text
        return JSONResponse({"status": "completed", "dataset_name": dataset, "items_processed": 1})

    def _entry(self, body):
        self.sessions[body["session_id"]].append(body["entry"]["answer"])
        return JSONResponse({"status": "session_stored", "entry_type": body["entry"]["type"]})

    def _recall(self, body):
        if not (body.get("datasets") or body.get("session_id")):
            return JSONResponse({"detail": "Recall prerequisites not met"}, 404)
        texts = [text for name in body.get("datasets", ()) for text in self.datasets.get(name, {}).values()]
        if "session" in body.get("scope", ()):
            texts += self.sessions[body["session_id"]]
        return JSONResponse([{"text": text} for text in texts if body["query"] in text])

    def _forget(self, body):
        for name in list(self.datasets) if body.get("everything") else [body["dataset"]]:
            del self.datasets[name]
        return JSONResponse({"status": "success"})
