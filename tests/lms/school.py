"""A running site, registered with a running platform, and what people do in the two."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

import httpx
import pytest
from sqlalchemy import select

from app.accounts.sign_ins import Browser, new_token
from app.classes import assignments, catalogue
from app.classes.members import find_member
from app.content.checks import Check
from app.db.class_tables import Enrolment
from app.db.lms_tables import Platform
from app.db.tables import User, now
from app.lms import handshakes, signatures
from app.lms.lti import delivery, platforms, services
from app.web.middleware import COOKIE
from tests.lms.campus import ROLE, Campus, Visit, running_campus
from tests.web.running_site import Site

TEACHER = Visit("tess", (f"{ROLE}#Instructor",), "Tess Sample")
CROSS_SITE = {"Sec-Fetch-Site": "cross-site"}


def hidden_fields(response):
    return dict(re.findall(r'name="(\w+)" value="([^"]*)"', response.text))


def owner_token(site):
    link = site.services.owner_link
    return link.redeem(link.secret, Browser(new_token()))


def a_platform_and_a_pick(session, user):
    """Records for the addresses that name them. Nothing calls this platform."""
    url = "https://lms.invalid"
    given = dict.fromkeys(platforms.Registration.model_fields, url)
    platforms.save(session, platform := Platform(), platforms.Registration(**given))
    pick = {"class_id": None, "deployment_id": "1", "picking": {"deep_link_return_url": url}}
    ticket = handshakes.leave(session, "pick", user_id=user.id, platform_id=platform.id, **pick)
    return {"platform_id": platform.id, "ticket": ticket}


@dataclass
class School:
    site: Site
    campus: Campus
    owner: httpx.Client

    @property
    def database(self):
        return self.site.services.database

    def signed(self, visit):
        """What the platform's form would post, and the cookie of the browser that began."""
        login = self.owner.get(self.campus.login_url(visit))
        proof = next(x for x in login.headers.get_list("set-cookie") if x.startswith("lti_"))
        form = hidden_fields(self.owner.get(login.headers["location"]))
        return form, {"Cookie": proof.partition(";")[0], **CROSS_SITE}

    def launch(self, visit, **changes):
        """Gives the new browser, and the answer to its launch."""
        form, headers = self.signed(replace(visit, **changes))
        client = self.site.client(verify=False)  # loading certificates is slow, and none is used
        return client, client.post("/lti/launch", data=form, headers=headers)

    def seats(self, class_id=1):
        with self.database() as session:
            rows = session.scalars(select(Enrolment).filter_by(class_id=class_id))
            return {seat.name: seat for seat in rows}

    def assign(self, key=None, *, class_id=1, days_left=1, **rules):
        """Ten points for one exercise, or else for the course's first knowledge check."""
        moment = now()
        due = moment + timedelta(days=days_left)
        parts = (assignments.Part(key or self.check.key, "Sample item", 10),)
        dates = (moment - timedelta(days=9), due, moment + timedelta(days=9))
        plan = assignments.Plan("Joins", parts, *dates, check_limit=None, **rules)
        with self.database.begin() as session:
            owner = session.scalar(select(User).filter_by(role="owner"))
            return assignments.create(session, find_member(session, owner, class_id), plan)

    @property
    def check(self):
        offers = catalogue.offers(self.site.services.course).values()
        return next(offer for offer in offers if isinstance(offer.task, Check))


@pytest.fixture
def school(start_site, monkeypatch, request):
    """Scores go out only when a test says so, unless it is one in a browser."""
    monkeypatch.setattr(delivery, "POLL_SECONDS", 0.2 if "browser" in request.fixturenames else 999)
    monkeypatch.setattr(signatures, "_fetched", {})
    monkeypatch.setattr(services, "_tokens", {})
    site = start_site()
    with running_campus(site.url) as campus:
        owner = site.client(verify=False, cookies={COOKIE: owner_token(site)})
        assert owner.post("/platforms", data=campus.form()).status_code == 303
        yield School(site, campus, owner)
