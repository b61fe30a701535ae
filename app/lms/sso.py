"""Single sign-on with OpenID Connect: the authorization code flow, with PKCE."""

from dataclasses import dataclass
from typing import Any

from authlib.integrations.base_client import OAuthError
from authlib.integrations.requests_client import OAuth2Session
from authlib.oidc.core import CodeIDToken
from joserfc.errors import JoseError
from requests import RequestException
from sqlalchemy import Select, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.accounts import links, sign_ins
from app.accounts.people import clean_email, one_line
from app.accounts.refusals import Conflict, Forbidden
from app.accounts.sign_ins import Browser, digest, new_token
from app.classes import claims
from app.db.class_tables import Enrolment
from app.db.database import Database
from app.db.lms_tables import SsoAccount
from app.db.tables import User
from app.lms import calls, handshakes, signatures
from app.settings import SingleSignOn

_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_ANYONE = "*"


@dataclass(frozen=True, slots=True)
class _Vouched:
    issuer: str
    subject: str
    name: str
    email: str | None  # only if the provider has verified it


def begin(database: Database, sso: SingleSignOn, browser: Browser, back: str, then: str) -> str:
    """Gives the provider's address. It sends the browser to `back`, and we send it to `then`."""
    provider = _discover(sso)
    nonce, verifier = new_token(), new_token()
    with database.begin() as session:
        state = handshakes.leave(
            session, "sso", nonce=nonce, verifier=verifier, browser=digest(browser.token), then=then
        )
    with _client(sso, provider, back) as client:
        url, _ = client.create_authorization_url(
            provider["authorization_endpoint"], state, verifier, nonce=nonce
        )
    return str(url)


def finish(
    database: Database, sso: SingleSignOn, browser: Browser, back: str, state: str, code: str
) -> tuple[str, str]:
    """Gives the browser's new token, and where it was going."""
    with database.begin() as session:
        begun = handshakes.take(session, "sso", state)
    if begun["browser"] != digest(browser.token):
        raise Forbidden("This sign-in was started in another browser. Start again.")
    person = _redeem(sso, back, code, begun)
    try:
        with database.begin() as session:
            user = _account(session, sso, person, sign_ins.find_user(session, browser.token))
            _take_seats(session, user, person.email)
            return sign_ins.sign_in(session, user, browser), begun["then"]
    except IntegrityError:
        raise Conflict("You are signing in twice at once. Start again.") from None


def _discover(sso: SingleSignOn) -> dict[str, Any]:
    issuer = sso.issuer.rstrip("/")
    found = calls.call("GET", f"{issuer}/.well-known/openid-configuration").json()
    if not isinstance(found, dict) or str(found.get("issuer")).rstrip("/") != issuer:
        raise calls.CallFailed(f"The provider at {issuer} does not give that as its issuer.")
    for name in _ENDPOINTS:
        calls.origin_of(str(found.get(name)))
    return found


def _client(sso: SingleSignOn, provider: dict[str, Any], back: str) -> Any:
    usual = "client_secret_basic"
    offered = provider.get("token_endpoint_auth_methods_supported") or [usual]
    return OAuth2Session(
        sso.client_id,
        sso.client_secret.get_secret_value(),
        token_endpoint_auth_method=usual if usual in offered else "client_secret_post",
        scope="openid email profile",
        redirect_uri=back,
        code_challenge_method="S256",
        default_timeout=calls.TIMEOUT_SECONDS,
    )


def _redeem(sso: SingleSignOn, back: str, code: str, begun: dict[str, Any]) -> _Vouched:
    provider = _discover(sso)
    try:
        with _client(sso, provider, back) as client:
            tokens = client.fetch_token(
                provider["token_endpoint"], code=code, code_verifier=begun["verifier"]
            )
        token = signatures.verified(
            tokens.get("id_token", ""),
            keys_url=provider["jwks_uri"],
            issuer=provider["issuer"],
            client_id=sso.client_id,
            nonce=begun["nonce"],
        )
        expected = {"client_id": sso.client_id, "access_token": tokens.get("access_token")}
        CodeIDToken(token.claims, token.header, {}, expected).validate(
            leeway=signatures.LEEWAY_SECONDS
        )
    except (OAuthError, JoseError) as error:
        raise Forbidden(f"The provider did not confirm the sign-in: {error}") from None
    except RequestException:
        raise calls.CallFailed("The provider did not answer. Try again.") from None
    claims = token.claims
    if "email" not in claims and (url := provider.get("userinfo_endpoint")):
        bearer = {"Authorization": f"Bearer {tokens['access_token']}"}
        more = calls.call("GET", url, headers=bearer).json()
        claims = more if isinstance(more, dict) and more.get("sub") == claims["sub"] else claims
    email = claims.get("email") if claims.get("email_verified") in (True, "true") else None
    name = claims.get("name") or claims.get("preferred_username") or claims.get("email") or ""
    return _Vouched(
        provider["issuer"],
        claims["sub"],
        one_line(str(name))[:200],
        clean_email(str(email)) if email else None,
    )


def _account(session: Session, sso: SingleSignOn, person: _Vouched, present: User | None) -> User:
    signed_in = present if present and present.has_account else None
    if known := session.get(SsoAccount, (person.issuer, person.subject)):
        if signed_in and signed_in.id != known.user_id:
            raise Conflict(f"That {sso.name} sign-in belongs to another account. Sign out first.")
        return session.get_one(User, known.user_id)
    user = signed_in or _new_account(session, sso, person, present or User())
    session.add(SsoAccount(issuer=person.issuer, subject=person.subject, user_id=user.id))
    return user


def _new_account(session: Session, sso: SingleSignOn, person: _Vouched, user: User) -> User:
    _require_welcome(session, sso, person.email)
    # Whoever made the account here never proved that the address is theirs.
    if person.email and session.scalar(select(User.id).filter_by(email=person.email)):
        raise Conflict(
            f"{person.email} already has an account here. Sign in with its password, "
            f"and connect {sso.name} on your account page."
        )
    user.role, user.name, user.email = "learner", person.name, person.email
    session.add(user)
    session.flush()
    return user


def _require_welcome(session: Session, sso: SingleSignOn, email: str | None) -> None:
    """An account can run code, and a provider such as Google signs in the whole world."""
    domains = [domain.lower() for domain in sso.email_domains]
    if _ANYONE in domains:
        return
    if email and (email.rpartition("@")[2] in domains or session.scalar(_kept_for(email))):
        return
    places = f"at {', '.join(domains)}, or " if domains else ""
    raise Forbidden(
        f"This site is for verified addresses {places}on a class's roster. "
        f"Use a join code or an invitation, then connect {sso.name} on your account page."
    )


def _kept_for(email: str) -> Select[int]:
    return select(Enrolment.id).filter_by(email=email, user_id=None, active=True)


def _take_seats(session: Session, user: User, email: str | None) -> None:
    """Those that rosters keep for this address. Any that they typed it for is now confirmed."""
    if email:
        joined = list(session.scalars(select(Enrolment.class_id).filter_by(user_id=user.id)))
        free = update(Enrolment).filter_by(user_id=None).where(Enrolment.id.in_(_kept_for(email)))
        session.execute(free.where(Enrolment.class_id.not_in(joined)).values(user_id=user.id))
        theirs = select(Enrolment.id).filter_by(user_id=user.id, email=email)
        for seat_id in session.scalars(theirs.where(claims.is_unconfirmed())).all():
            links.end_claim(session, seat_id)
