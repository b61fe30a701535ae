"""Every route with every role, against the table in rights.py."""

import re
import sqlite3
from contextlib import closing

import pytest
from fastapi.routing import iter_route_contexts

from app.accounts import links, sign_ins, tokens
from app.classes import regrades
from app.db.database import FILE_NAME
from app.db.tables import now
from app.progress import snippets
from app.web.application import create_app
from app.web.middleware import COOKIE
from tests.classes.term import CHECK, EXERCISE, Term
from tests.lms.school import a_platform_and_a_pick
from tests.web.rights import ANYONE, MEMBERS, RIGHTS, TOKEN
from tests.web.running_site import RIGHT_ANSWER, post_job

# Most routes check rights before the body, so an empty one tells them apart. These need more.
BODIES = {"POST /api/submissions/{submission_id}/steps/{key}/review": {"chosen": []}}
# Allowed, but this test has started no check to be found.
NOTHING_THERE = {"GET /api/author/check"}


@pytest.fixture
def site(start_site):
    return start_site(allowed_hosts=["forge.example"])


def test_every_route_has_its_rights_declared(site):
    routes = iter_route_contexts(create_app(site.services).routes)
    served = {
        f"{method} {x.path}" for x in routes for method in x.methods or () if method != "HEAD"
    }
    assert served == set(RIGHTS)


def records_of_the_learner(site, term):
    """A value for each name in an address. A secret goes by the address's first word."""
    homework, user = term.assign(), term.users["learner"]
    learner = term.client(site, "learner")
    url = f"{term.item_api(homework)}/submissions"
    job = post_job(learner, url, RIGHT_ANSWER, labels=["wide"] * 3)
    term.change(homework, due_at=now(), closes_at=now())
    with term.database.begin() as session:
        snippets.save(session, user, "mine", "python", "")
        item = homework.items[0]
        regrade = regrades.start(session, term.member, item, term.course.exercises[EXERCISE])
        secrets = {
            "sign-in": site.services.owner_link.secret,
            "reset": links.issue(session, "reset", user_id=user.id),
            "invitations": links.issue(session, "instructor"),
        }
        secrets |= a_platform_and_a_pick(session, user)
    return secrets | {
        **dict(zip(("lesson_id", "check_id"), CHECK.split("/"), strict=True)),
        **dict.fromkeys(("number", "snippet_id", "token_id", "attempt_id"), 1),
        **dict.fromkeys(("place", "name"), "course.toml"),
        "exercise_id": EXERCISE,
        "entry_id": next(iter(term.course.reference)),
        "run_id": post_job(learner, "/api/runs", "")["id"],
        "submission_id": job["id"],
        "key": job["report"]["steps"][0]["key"],
        "code": term.member.classroom.join_code,
        "digest": sign_ins.digest(term.cookies["learner"]),
        "user_id": user.id,
        "class_id": term.member.classroom.id,
        "assignment_id": homework.id,
        "item_id": item.id,
        "seat_id": term.seats["learner"].id,
        "regrade_id": regrade.id,
        "suffix": "csv",
    }


def address_of(path, records):
    def value(name):
        return str(records[path.split("/")[1] if name[1] == "secret" else name[1]])

    return re.sub(r"{(\w+)[^}]*}", value, path)


def test_each_role_gets_exactly_what_is_declared(site, course):
    term = Term(site.services.database, course)
    term.add("assistant", "assistant")
    for name, role in (
        ("outsider", "learner"),
        ("other instructor", "instructor"),
        ("owner", "owner"),
    ):
        term.add(name, None, role)
    with term.database.begin() as session:
        token = tokens.create(session, term.users["learner"], "all", ["submit", "grades"])
    records = records_of_the_learner(site, term)
    headers = {name: {"Cookie": f"{COOKIE}={cookie}"} for name, cookie in term.cookies.items()}
    headers |= {
        "guest": {"Cookie": ""},
        "token": {"Cookie": "", "Authorization": f"Bearer {token}"},
    }
    assert headers.keys() == ANYONE | TOKEN

    client, wrong = site.client(), []
    file = site.services.settings.data_dir / FILE_NAME
    with closing(sqlite3.connect(file)) as live, closing(sqlite3.connect(":memory:")) as start:
        live.backup(start)
        for route, allowed in RIGHTS.items():
            method, path = route.split()
            for role, identity in headers.items():
                response = client.request(
                    method, address_of(path, records), headers=identity, json=BODIES.get(route)
                )
                status = response.status_code
                refused = status in (401, 403) or "/sign-in?" in response.headers.get(
                    "location", ""
                )
                refused |= status == 404 and route not in NOTHING_THERE
                hidden = (
                    status == 404
                    or role in {*MEMBERS, "guest", "token"}
                    or "{class_id}" not in path
                )
                if refused == (role in allowed) or status == 500 or not hidden:
                    wrong.append((route, role, status))
                if status < 400 and (method != "GET" or "{secret}" in path):
                    start.backup(live)
    assert wrong == []


def test_a_record_of_another_class_is_not_found_through_ones_own(site, course):
    term = Term(site.services.database, course)
    records = records_of_the_learner(site, term)
    term.add("rival", None, "instructor")
    rival = term.client(site, "rival")
    own = rival.post("/classes", data={"title": "Other", "time_zone": "UTC"}).headers["location"]
    records["class_id"] = own.rpartition("/")[2]
    for route in RIGHTS:
        method, path = route.split()
        if re.search(r"{class_id}.*_id}", path):
            status = rival.request(method, address_of(path, records)).status_code
            assert status == (404 if "instructor" in RIGHTS[route] else 403), route
