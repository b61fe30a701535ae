"""Reading a form, and the three ways to answer one: go on, show a secret, or send a file."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from app.accounts.people import one_line
from app.db.tables import User
from app.web.rendering import render


def _paragraphs(text: str) -> str:
    return "\n".join(map(one_line, text.strip().splitlines()))


Line = Annotated[str, StringConstraints(max_length=200), AfterValidator(one_line)]
Text = Annotated[str, StringConstraints(max_length=5_000), AfterValidator(_paragraphs)]
Password = Annotated[str, StringConstraints(max_length=1_000)]
Points = Annotated[float, Field(ge=0, le=100_000), AfterValidator(lambda x: round(x, 2))]
Count = Annotated[int, Field(ge=0, le=365)]
Revision = Annotated[int, Field(ge=0, lt=2**31 - 1)]


class Fields(BaseModel):
    """Of a form or a query. One that is left blank counts as not given."""

    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in given.items() if not isinstance(v, str) or v.strip()}


class Words(Fields):
    text: Text


@dataclass(frozen=True, slots=True)
class Secret:
    title: str
    value: str
    advice: str


def wants_json(request: Request) -> bool:
    """A page's script posts its forms, so that a refusal leaves what was typed in place."""
    return request.headers.get("accept") == "application/json"


def go_to(request: Request, path: str) -> Response:
    return JSONResponse({"location": path}) if wants_json(request) else RedirectResponse(path, 303)


def reveal(request: Request, user: User, secret: Secret) -> Response:
    page = render(request, "accounts/secret.html", user, secret=secret, alone=wants_json(request))
    return JSONResponse({"secret": bytes(page.body).decode()}) if wants_json(request) else page


def reset_secret(request: Request, name: str, secret: str) -> Secret:
    advice = "Give it only to them. It works once, for two days, and signs them out everywhere."
    return Secret(f"Password reset link for {name}", f"{request.base_url}reset/{secret}", advice)


def invitation_link(request: Request, secret: str) -> str:
    return f"{request.base_url}invitations/{secret}"


def invitation_secret(request: Request, name: str, secret: str) -> Secret:
    advice = "Send it yourself: Spark Forge sends no mail. It works once, for 30 days."
    return Secret(f"Invitation for {name}", invitation_link(request, secret), advice)


def download(content: bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, media_type=media_type, headers=headers)
