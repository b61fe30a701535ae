import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.connect.messages import Call
from app.sandbox.protocol import FROM_SANDBOX
from app.wire import Channel, Closed, Malformed, Oversized

VALID = b'{"type": "call", "method": "m", "request": "AAEC"}'


def receive(data):
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            theirs.sendall(data)
        return Channel(ours).receive(FROM_SANDBOX, 20_000)


def framed(body):
    return len(body).to_bytes(4, "big") + body


@given(st.text(), st.binary())
def test_a_message_arrives_whole(method, request):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        Channel(theirs).send(sent := Call(method=method, request=request))
        assert Channel(ours).receive(FROM_SANDBOX) == sent


@settings(max_examples=300)
@given(
    st.binary()
    | st.binary().map(framed)
    | st.integers(0, len(VALID) + 3).map(lambda n: framed(VALID)[:n])
)
def test_noise_is_rejected(data):
    with pytest.raises((Closed, Malformed)):
        receive(data)


@settings(max_examples=300)
@given(st.integers(0, len(VALID)), st.binary(max_size=4))
def test_a_damaged_message_is_rejected_or_well_formed(place, noise):
    try:
        message = receive(framed(VALID[:place] + noise + VALID[place + 1 :]))
    except Malformed:
        return
    assert isinstance(message, Call)


def test_a_vast_or_deep_message_is_rejected():
    with pytest.raises(Oversized):
        receive(b"\xff\xff\xff\xff")
    with pytest.raises(Malformed):
        receive(framed(b"[" * 10_000))


def test_a_peer_that_stalls_cannot_hold_us():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(framed(VALID)[:10])
        with pytest.raises(Closed):
            Channel.with_deadline(ours, 0.1).receive(FROM_SANDBOX)
