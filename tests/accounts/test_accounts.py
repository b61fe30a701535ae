from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from app.accounts import sign_ins
from app.accounts.access import may_practise
from app.accounts.owner import OwnerLink
from app.db.tables import SignIn, User, now
from app.settings import Settings


def user_of(database, token):
    with database() as session:
        return sign_ins.find_user(session, token)


def redeem(database, browser_token):
    link = OwnerLink(database)
    return link.redeem(link.secret, sign_ins.Browser(browser_token))


def test_simultaneous_first_requests_make_one_guest(database):
    token = sign_ins.new_token()
    with ThreadPoolExecutor(8) as threads:
        ids = set(threads.map(lambda _: sign_ins.find_or_add_guest(database, token).id, range(8)))
    with database() as session:
        assert set(session.scalars(select(User.id))) == ids
    assert len(ids) == 1


def test_what_is_stored_signs_nobody_in(database):
    token = sign_ins.new_token()
    sign_ins.find_or_add_guest(database, token)
    with database() as session:
        stored = session.scalar(select(SignIn.token_hash))
    assert user_of(database, stored) is None
    assert user_of(database, token).role == "guest"


def test_the_owner_link_works_once_and_a_wrong_guess_does_not_spend_it(database):
    link, browser = OwnerLink(database), sign_ins.Browser(sign_ins.new_token())
    assert link.redeem("gü3ss", browser) is None
    assert user_of(database, link.redeem(link.secret, browser)).role == "owner"
    assert link.redeem(link.secret, browser) is None


def test_the_first_owner_keeps_their_guest_work_under_a_new_token(database):
    old_token = sign_ins.new_token()
    guest = sign_ins.find_or_add_guest(database, old_token)
    assert user_of(database, redeem(database, old_token)).id == guest.id
    assert user_of(database, old_token) is None


def test_a_sign_in_expires_but_a_guest_keeps_their_only_key(database):
    guests, owners = sign_ins.new_token(), redeem(database, sign_ins.new_token())
    guest, owner = sign_ins.find_or_add_guest(database, guests), user_of(database, owners)
    with database.begin() as session:
        session.execute(update(SignIn).values(created_at=now() - sign_ins.LIFETIME))
        assert sign_ins.of_user(session, owner) == []
    assert user_of(database, owners) is None
    assert user_of(database, guests).id == guest.id
    assert sign_ins.find_or_add_guest(database, owners).id not in (guest.id, owner.id)


def test_a_later_link_leads_to_the_same_owner(database):
    first, second = (redeem(database, sign_ins.new_token()) for _ in range(2))
    assert user_of(database, first).id == user_of(database, second).id


@pytest.mark.parametrize(
    ("settings", "guests_allowed"),
    [
        ({}, True),
        ({"host": "0.0.0.0"}, True),
        ({"allowed_hosts": ["LOCALHOST"]}, True),
        ({"allowed_hosts": ["localhost", "forge.example"]}, False),
        ({"allowed_hosts": ["*"]}, False),
    ],
)
def test_guests_practise_only_while_every_host_name_is_loopback(settings, guests_allowed):
    settings = Settings(**settings)
    assert may_practise(settings, None) is guests_allowed
    assert may_practise(settings, User(role="guest")) is guests_allowed
    assert may_practise(settings, User(role="owner"))
