"""A learning platform on loopback. `lti1p3platform` signs its launches and checks our messages.

What that library leaves to its host is here: storage, paging, and the quirks of Canvas and Moodle.
"""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from types import SimpleNamespace

import flask
import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug.serving import make_server

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
CANVAS = "https://canvas.instructure.com/lti/submission"
PAGE_SIZE = 2

STORAGE = """<script>
const kept = {};
addEventListener("message", ({ data, source, origin }) => {
  if (data.subject === "lti.put_data") kept[data.key] = data.value;
  source.postMessage({ ...data, subject: `${data.subject}.response`, value: kept[data.key] }, origin);
});
</script>"""


@cache
def key_pair(_name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem().decode(), key.export_to_pem(True, None).decode()


@dataclass
class Visit:
    """One click on a link in the platform."""

    user: str = "sam"
    roles: tuple = (f"{ROLE}#Learner",)
    name: str | None = "Sam Sample"
    email: str | None = None
    context: str = "course-1"
    custom: dict = field(default_factory=dict)
    line_item: int | None = None
    picking: bool = False
    lifetime: int = 300
    claims: dict = field(default_factory=dict)


class Campus(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, url, tool):
        self.url, self.tool = url, tool
        self._registration = (
            Registration()
            .set_iss(url)
            .set_client_id("forge")
            .set_deployment_id("deployment-1")
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch")
            .set_tool_key_set_url(f"{tool}/lti/keys")
        )
        self.use_key("first")
        self.product = "moodle"
        self.visits, self.picked, self.members, self.line_items = [], [], [], []
        self.scores = defaultdict(list)  # by line item and user
        self.grades = {}
        self.scored = threading.Event()
        self.before_service = lambda: None  # may give an answer in the service's place

    def get_registration_by_params(self, **_):
        return self._registration

    def use_key(self, name):
        public, private = key_pair(name)
        self._registration.set_platform_public_key(public).set_platform_private_key(private)

    def form(self):
        """What the tool's owner types in."""
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "keys")}
        ids = {"issuer": self.url, "client_id": "forge", "deployment_ids": "deployment-1"}
        return {"name": "Sample Campus", "origins": self.url, **ids, **urls}

    def login_url(self, visit):
        self.visits.append(visit)
        login = _Login(None, self)
        login.set_lti_message_hint(hint=f"visit-{len(self.visits) - 1}")
        return login.initiate_login(visit.user)


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def prepare_launch(self, preflight):
        campus = self._platform_config
        visit = campus.visits[int(preflight["lti_message_hint"].removeprefix("visit-"))]
        self.set_user_data(visit.user, list(visit.roles), visit.name, visit.email)
        self.set_resource_link_claim("link-1")
        self.set_launch_context_claim(visit.context, context_title="Sample Data 101")
        self.set_custom_parameters_claim(visit.custom)
        self.set_id_token_expiration(visit.lifetime)
        self.set_nrps(f"{campus.url}/members")
        item = visit.line_item and f"{campus.url}/items/{visit.line_item}?type_id=7"
        self.set_ags(f"{campus.url}/items", item)
        self.set_extra_claims({f"{CLAIM}tool_platform": {"product_family_code": campus.product}})
        self.set_extra_claims(visit.claims)
        if visit.picking:
            self.set_dl(f"{campus.url}/picked", extra_data="opaque-1")

    def render_launch_form(self, data):
        inputs = "".join(f'<input name="{x}" value="{data[x]}">' for x in ("state", "id_token"))
        form = f'<form method="post" action="{data["launch_url"]}">{inputs}</form>'
        return f"{form}<script>document.forms[0].submit()</script>"


def _page(rows, page):
    start = (int(page) - 1) * PAGE_SIZE
    return {"content": rows[start : start + PAGE_SIZE], "has_next": start + PAGE_SIZE < len(rows)}


class _Grades(AssignmentsGradesService):
    find_lineitem = update_lineitem = delete_lineitem = None

    def find_lineitems(self, page=1):
        return _page(self.platform_config.line_items, page)

    def create_lineitem(self, item):
        items = self.platform_config.line_items
        items.append(item | {"id": f"{self.ags.lineitems_url}/{len(items) + 1}"})
        return items[-1]

    def update_score(self, item, score):
        campus, key = self.platform_config, (item, score["userId"])

        def second(each):
            return int(datetime.fromisoformat(each["timestamp"]).timestamp())

        if campus.scores[key] and second(score) <= second(campus.scores[key][-1]):
            return UpdateScoreStatus.OLD_TIMESTAMP
        campus.scores[key].append(score)
        keeps = campus.product == "canvas" and score[CANVAS]["prioritize_non_tool_grade"]
        if "scoreGiven" not in score:
            campus.grades.pop(key, None)
        elif not (keeps and key in campus.grades):
            campus.grades[key] = score["scoreGiven"]
        campus.scored.set()
        return UpdateScoreStatus.SUCCESS

    def get_results(self, item, user_id, **_):
        grade = self.platform_config.grades.get((item, user_id))
        return _page([{"userId": user_id, "resultScore": grade, "resultMaximum": 10}], 1)


class _Names(NamesRoleProvisioningService):
    def get_member_data_page(self, page=1, **_):
        return _page(self.platform_config.members, page)

    def get_context_by_id(self):
        return Context(id="course-1", label="DATA", title="Sample Data 101")


def _routes(app, campus):
    def request(**defaults):
        now = flask.request
        query = defaults | {k: int(v) if k == "page" else v for k, v in now.args.items()}
        body = now.get_json(force=True, silent=True)
        return SimpleNamespace(method=now.method, headers=now.headers, get_data=query, json=body)

    def answer(service, handle, **arguments):
        if instead := campus.before_service():
            return instead
        response = service.handle_resp(handle, **arguments)
        result = response.result or {"message": response.message}
        headers = {"Link": generate_next_link(result.pop("next"))} if "next" in result else {}
        return json.dumps(result.get("content", result)), response.code, headers

    @app.get("/course")
    def course():
        frame = f'<iframe name="tool" title="Tool" width="1200" height="760" src="{escape(flask.request.args["src"])}"></iframe>'
        return STORAGE + frame

    @app.get("/auth")
    def auth():
        return _Launch(request(), campus).lti_launch()

    @app.get("/keys")
    def keys():
        return campus.get_jwks()

    @app.post("/token")
    def token():
        return campus.get_access_token(flask.request.form)

    @app.post("/picked")
    def picked():
        campus.picked = campus.validate_deeplinking_resp(flask.request.form)
        campus.reply = jwt.decode(flask.request.form["JWT"], options={"verify_signature": False})
        return f"Picked {len(campus.picked)}"

    @app.get("/members")
    def members():
        names = _Names(request(limit=PAGE_SIZE), campus, f"{campus.url}/members")
        return answer(names, names.handle_get_members)

    @app.route("/items", methods=["GET", "POST"])
    @app.route("/items/<int:item>/<part>", methods=["GET", "POST"])
    def items(item=None, part=None):
        grades = _Grades(request(), campus, f"{campus.url}/items")
        handle = {
            ("GET", None): grades.handle_get_lineitems,
            ("POST", None): grades.handle_create_lineitem,
            ("GET", "results"): grades.handle_get_results,
            ("POST", "scores"): grades.handle_update_score,
        }[flask.request.method, part]
        return answer(grades, handle, **({"line_item_id": item} if item else {}))


@contextmanager
def running_campus(tool):
    """It goes by `localhost` and the tool by `127.0.0.1`, which a browser takes for two sites."""
    app = flask.Flask(__name__)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    campus = Campus(url=f"http://localhost:{server.server_port}", tool=tool)
    _routes(app, campus)
    thread = threading.Thread(target=server.serve_forever, args=(0.02,))
    thread.start()
    try:
        yield campus
    finally:
        server.shutdown()
        thread.join()
        server.server_close()
