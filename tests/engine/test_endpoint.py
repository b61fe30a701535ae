"""Choosing among several engines. Listeners on loopback stand in for them."""

import socket
from contextlib import ExitStack

import pytest

from app.engine.endpoint import RemoteEngine
from app.limits import Cancelled, PlatformFault


@pytest.fixture
def token(tmp_path):
    (tmp_path / "token").write_text("secret\n")
    return tmp_path / "token"


@pytest.fixture
def engines():
    """Three, on one port."""
    with ExitStack() as stack:
        first = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        others = [(f"127.0.0.{number}", first.getsockname()[1]) for number in (2, 3)]
        yield [first, *(stack.enter_context(socket.create_server(each)) for each in others)]


def listed(engines):
    return ", ".join("{}:{}".format(*engine.getsockname()) for engine in engines)


def reached(endpoint, times):
    hosts = []
    for _ in range(times):
        connection, token = endpoint.connect(lambda: None)
        with connection:
            hosts.append(connection.getpeername()[0][-1])
        assert token == "secret"
    return "".join(sorted(hosts))


def test_listed_engines_take_turns_and_a_dead_one_is_passed_over(engines, token):
    endpoint = RemoteEngine(listed(engines), token)
    assert reached(endpoint, 6) == "112233"
    engines[1].close()
    assert "2" not in reached(endpoint, 3)
    assert reached(endpoint, 6) == "111333"


def test_a_name_stands_for_every_address_that_it_resolves_to(engines, token, monkeypatch):
    resolve = socket.getaddrinfo
    addresses = [engine.getsockname() for engine in engines]

    def like_compose(host, port, *options):
        hosts = [each for each, _ in addresses] if host == "spark" else [host]
        return [answer for each in hosts for answer in resolve(each, port, *options)]

    monkeypatch.setattr(socket, "getaddrinfo", like_compose)
    assert reached(RemoteEngine(f"spark:{addresses[0][1]}", token), 3) == "123"


def test_waiting_for_an_engine_can_be_cancelled(engines, token):
    endpoint = RemoteEngine(listed(engines), token)
    for engine in engines:
        engine.close()

    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        endpoint.connect(cancel)


@pytest.mark.parametrize("addresses", ["spark", "spark:15002,", "spark:port", "spark:99999"])
def test_a_wrong_address_is_named(addresses, token):
    with pytest.raises(PlatformFault, match="must be host:port"):
        RemoteEngine(addresses, token)
