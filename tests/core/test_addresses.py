"""The address guard. A stand-in resolver supplies the addresses, and no socket is ever opened for them."""

import socket

import aiohttp
import pytest

from core import loop, outbound

LINK_LOCAL = ["169.254.169.254", "fe80::1", "::ffff:169.254.169.254", "64:ff9b::a9fe:a9fe", "fd00:ec2::254"]
PRIVATE = ["10.0.0.1", "192.168.1.1", "127.0.0.1", "::1", "0.0.0.0"]


def why_it_failed(monkeypatch, address, *, allow_private):
    async def resolve(self, host, port=0, family=0):
        kind = socket.AF_INET6 if ":" in address else socket.AF_INET
        return [{"hostname": host, "host": address, "port": port, "family": kind, "proto": 0, "flags": 0}]

    class NoSockets:
        def socket(*_):
            raise OSError("the guard let it through")

    async def attempt():
        session = outbound.session(allow_private=allow_private)
        try:
            assert session.connector._socket_factory, "without the guard, this would really connect"
            await session.get("http://tools.invalid/")
        except aiohttp.ClientConnectorError as error:
            return str(error.os_error)
        finally:
            await outbound.close()

    monkeypatch.setattr(aiohttp.resolver.DefaultResolver, "resolve", resolve)
    monkeypatch.setattr(outbound, "_sessions", {})
    monkeypatch.setattr(outbound, "socket", NoSockets)
    return loop.run(attempt())


@pytest.mark.parametrize("address", LINK_LOCAL)
def test_a_name_that_resolves_to_a_link_local_address_is_refused(monkeypatch, address):
    assert "never contacts" in why_it_failed(monkeypatch, address, allow_private=True)


@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_is_for_admins_to_choose(monkeypatch, address):
    assert why_it_failed(monkeypatch, address, allow_private=True) == "the guard let it through"
    assert "is a private address" in why_it_failed(monkeypatch, address, allow_private=False)
