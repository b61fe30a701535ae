"""The handshake of a launch: the platform's token must be fresh, signed, and for this browser."""

import secrets
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import httpx
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy.orm import Session

from app.accounts.refusals import Forbidden, Refused
from app.accounts.sign_ins import digest, new_token
from app.db.database import Database
from app.db.lms_tables import Platform
from app.lms import handshakes, signatures
from app.lms.lti import platforms
from app.lms.lti.messages import Id, Launch

_Hint = Annotated[str, Field(max_length=8000)]


class Login(BaseModel):
    """The platform's first request. Anyone can send one, so it proves nothing."""

    iss: Id
    login_hint: _Hint
    client_id: _Hint | None = None
    lti_message_hint: _Hint | None = None
    lti_storage_target: _Hint | None = None


@dataclass(frozen=True, slots=True)
class Begun:
    platform: Platform
    url: str
    state: str
    proof: str  # the browser keeps it, to show later that it is the one that began


@dataclass(frozen=True, slots=True)
class Signed:
    platform: Platform
    claims: dict[str, Any]
    proof_hash: str

    def is_proved_by(self, proof: str) -> bool:
        return secrets.compare_digest(digest(proof), self.proof_hash)

    @property
    def launch(self) -> Launch:
        try:
            return Launch.model_validate(self.claims)
        except ValidationError as error:
            first = error.errors()[0]
            claim = " ".join(map(str, first["loc"])).rpartition("/")[2]
            raise Refused(f"This is not an LTI 1.3 launch. {claim}: {first['msg']}.") from None


def begin(database: Database, login: Login, launch_url: str) -> Begun:
    nonce, proof = new_token(), new_token()
    with database.begin() as session:
        platform = platforms.find_by_issuer(session, login.iss, login.client_id or None)
        state = handshakes.leave(
            session,
            "login",
            platform_id=platform.id,
            nonce=nonce,
            proof_hash=digest(proof),
            login=login.model_dump(exclude_none=True),
        )
    query = login.model_dump(include={"login_hint", "lti_message_hint"}, exclude_none=True) | {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": state,
        "nonce": nonce,
    }
    return Begun(platform, str(httpx.URL(platform.auth_url).copy_merge_params(query)), state, proof)


def verify(database: Database, state: str, id_token: str) -> tuple[Signed, Login]:
    with database.begin() as session:  # spends the nonce, whatever follows
        begun = handshakes.take(session, "login", state)
        platform = platforms.find(session, begun["platform_id"])
    token = signatures.verified(
        id_token,
        keys_url=platform.keys_url,
        issuer=platform.issuer,
        client_id=platform.client_id,
        nonce=begun["nonce"],
    )
    signed = Signed(platform, token.claims, begun["proof_hash"])
    if (deployment_id := signed.launch.deployment_id) not in platform.deployment_ids:
        raise Forbidden(
            f"The deployment id “{deployment_id}” is not registered for {platform.name}. "
            "The site's owner can add it."
        )
    return signed, Login.model_validate(begun["login"])


def hold(database: Database, signed: Signed, until: Literal["launch", "password"]) -> str:
    """While the browser fetches its proof from the platform's storage, or asks for a password."""
    with database.begin() as session:
        return handshakes.leave(
            session,
            until,
            platform_id=signed.platform.id,
            claims=signed.claims,
            proof_hash=signed.proof_hash,
        )


def release(database: Database, ticket: str, proof: str) -> Signed:
    with database.begin() as session:
        signed = as_held(session, handshakes.take(session, "launch", ticket))
    if not signed.is_proved_by(proof):
        raise Forbidden("This launch was started in another browser. Open the link again.")
    return signed


def as_held(session: Session, held: dict[str, Any]) -> Signed:
    return Signed(platforms.find(session, held["platform_id"]), held["claims"], held["proof_hash"])
