"""What a platform tells us about a person, a course and a link."""

from typing import Annotated, Any, Literal

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from app.accounts.people import one_line
from app.db.class_tables import ClassRole
from app.lms.files.cells import MOST_CHARACTERS, address_in

_SPEC = "https://purl.imsglobal.org/spec"
CLAIM, DEEP_LINKING = f"{_SPEC}/lti/claim/", f"{_SPEC}/lti-dl/claim/"
SCOPES = SCORE, RESULTS, LINE_ITEMS, MEMBERS = (
    f"{_SPEC}/lti-ags/scope/score",
    f"{_SPEC}/lti-ags/scope/result.readonly",
    f"{_SPEC}/lti-ags/scope/lineitem",
    f"{_SPEC}/lti-nrps/scope/contextmembership.readonly",
)
_GRADES, _NAMES = f"{_SPEC}/lti-ags/claim/endpoint", f"{_SPEC}/lti-nrps/claim/namesroleservice"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"


def _shown(value: object) -> str:
    """Canvas leaves a variable that it cannot fill in as `$Name`."""
    text = one_line(str(value))[:MOST_CHARACTERS]
    return "" if text.startswith("$") else text


Shown = Annotated[str, BeforeValidator(_shown)]
Id = Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\x00]*$")]


def _at(*path: str, default: Any = None) -> Any:
    return Field(default, validation_alias=AliasPath(*path))


def _without_nulls(data: Any) -> Any:
    """Platforms send null for much of what they leave out."""
    if not isinstance(data, dict):
        return data
    return {key: _without_nulls(value) for key, value in data.items() if value is not None}


class _Lenient(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _as_sent(cls, data: Any) -> Any:
        return _without_nulls(data)


class Participant(_Lenient):
    """As Names and Roles lists them. A platform may withhold all but the id and the roles."""

    subject: Id = Field(validation_alias="user_id")
    roles: list[str] = []
    status: str = "Active"
    name: Shown = ""
    given_name: Shown = ""
    family_name: Shown = ""
    email: Shown = ""
    student_id: Shown = _at("lis_person_sourcedid", default="")

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()

    @property
    def address(self) -> str | None:
        return address_in(self.email)

    @property
    def role(self) -> ClassRole | None:
        """Only roles in this course count: a learner here may teach elsewhere in the school."""
        own = (x for x in self.roles if x.startswith(_IN_COURSE) or ":" not in x)
        names = {role.removeprefix(_IN_COURSE).lstrip("#/") for role in own}
        # An assistant has the Instructor role too, with a part that narrows it.
        if any("TeachingAssistant" in name or name.endswith("#Grader") for name in names):
            return "assistant"
        kinds = {name.partition("#")[0] for name in names}
        if kinds & {"Instructor", "Administrator"}:
            return "instructor"
        if "Learner" in kinds:
            return "learner"
        return "assistant" if "ContentDeveloper" in kinds else None


class Picking(_Lenient):
    """A Deep Linking request's settings."""

    deep_link_return_url: str
    accept_types: list[str] = []
    accept_multiple: bool = False
    accept_lineitem: bool = True
    data: Any = None


class Launch(Participant):
    subject: Id = Field(validation_alias="sub")
    roles: list[str] = Field(validation_alias=f"{CLAIM}roles")
    student_id: Shown = _at(f"{CLAIM}lis", "person_sourcedid", default="")

    version: Literal["1.3.0"] = Field(validation_alias=f"{CLAIM}version")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        validation_alias=f"{CLAIM}message_type"
    )
    deployment_id: Id = Field(validation_alias=f"{CLAIM}deployment_id")
    link_id: Id | None = _at(f"{CLAIM}resource_link", "id")
    picking: Picking | None = _at(f"{DEEP_LINKING}deep_linking_settings")
    context_id: Id | None = _at(f"{CLAIM}context", "id")
    context_title: Shown = _at(f"{CLAIM}context", "title", default="")
    product: Shown = _at(f"{CLAIM}tool_platform", "product_family_code", default="")

    lesson: Shown = _at(f"{CLAIM}custom", "lesson", default="")
    assignment: Shown = _at(f"{CLAIM}custom", "assignment", default="")
    assignment_title: Shown = _at(f"{CLAIM}custom", "assignment_title", default="")
    time_zone: Shown = _at(f"{CLAIM}custom", "time_zone", default="")

    scopes: list[str] = _at(_GRADES, "scope", default=[])
    line_item_url: str | None = _at(_GRADES, "lineitem")
    line_items_url: str | None = _at(_GRADES, "lineitems")
    members_url: str | None = _at(_NAMES, "context_memberships_url")

    @model_validator(mode="after")
    def _is_whole(self) -> "Launch":
        if not (self.picking if self.is_picking else self.link_id):
            raise ValueError("it has neither a resource link nor Deep Linking settings")
        return self

    @property
    def is_picking(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"
