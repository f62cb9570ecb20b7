"""Servers on loopback that keep what Doorkeep sends them."""

import base64
import email
import email.policy
import json
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from aiosmtpd.controller import Controller
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from starlette.responses import JSONResponse

from tests.harness.programs import free_port
from tests.harness.waiting import PATIENCE
from tests.standins.serving import StandIn

SECRET = "whsec_" + base64.b64encode(b"the signing secret of these tests").decode()


class Receiver(StandIn):
    """Answers with `status` and `headers`. While `is_holding` is true, it keeps requests but doesn't answer."""

    def __init__(self):
        super().__init__()
        self.url, self.requests, self.status, self.headers = self.origin, [], 200, {}

    @property
    def address(self):
        return self.url.removeprefix("http://")

    def at(self, path):
        return [request for request in self.requests if request.path == path]

    def notices(self, path="/"):
        return [notice for request in self.at(path) for notice in request.json["data"]["notices"]]

    async def respond(self, request):
        path, body, headers = request.scope["path"], await request.body(), dict(request.headers)
        self.requests.append(SimpleNamespace(path=path, headers=headers, body=body, json=json.loads(body)))
        await self.released()
        return JSONResponse({"path": path}, self.status, self.headers)


class Mailbox:
    def __init__(self):
        self.port, self.mails = free_port(), []
        self.url = f"mailto://127.0.0.1:{self.port}?from=doorkeep@example.com&to=approver@example.com"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name
        self.mails.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"


@contextmanager
def mail_server(**options):
    mailbox = Mailbox()
    server = Controller(
        mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost", ready_timeout=PATIENCE, **options
    )
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()


def write_certificate(path):
    """A self-signed certificate for localhost, with its key."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)
    path.write_bytes(certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return path
