"""Who may call the server: anyone with the token, or else only programs and pages on this machine."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

from fastapi import HTTPException
from starlette.types import Scope

from farman.errors import FarmanError

TOKEN_VARIABLE = "FARMAN_TOKEN"


@dataclass(frozen=True)
class Access:
    """With a token, callers must give it. With none they must be local, unless `anyone` is set."""

    token: str | None = field(default=None, repr=False)
    anyone: bool = False

    def check_address(self, host: str) -> None:
        """Refuse to listen where strangers could call unchecked."""
        if not (self.token or self.anyone or _is_loopback(host)):
            raise FarmanError(
                f"--host {host!r} lets other machines call the model. Set {TOKEN_VARIABLE} to a secret that they "
                "must send, or pass --no-auth to let anyone in."
            )

    def check_request(self, scope: Scope, open_paths: Collection[str]) -> None:
        if self.token:
            if scope["path"] not in open_paths and not _has_token(scope, self.token):
                detail = "Send the server's token, as the header 'Authorization: Bearer TOKEN' or as ?token=TOKEN."
                raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        elif not (self.anyone or _is_local(scope)):
            detail = f"This server answers only as localhost. To reach it by another name, set {TOKEN_VARIABLE}."
            raise HTTPException(403, detail)


def _has_token(scope: Scope, token: str) -> bool:
    scheme, _, bearer = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
    offers = [bearer.strip()] if scheme.lower() == b"bearer" else []
    # Latin-1 keeps the bytes as they came. A plus stays one, since Base64 tokens are often pasted in unescaped.
    query = scope["query_string"].decode("latin-1")
    for spelling in {query, query.replace("+", "%2B")} if query else ():
        offers += [
            offer.encode("latin-1") for name, offer in parse_qsl(spelling, encoding="latin-1") if name == "token"
        ]
    # Digests are of one length, so not even the token's length shows in the timing.
    wanted = sha256(token.encode(errors="surrogateescape")).digest()
    return any(compare_digest(sha256(offer).digest(), wanted) for offer in offers)


def _is_local(scope: Scope) -> bool:
    """A hostile page can point its own name at 127.0.0.1, or post here from afar, but cannot hide either header."""
    for name, value in scope["headers"]:
        if (name == b"host" and not _is_local_url(b"//" + value)) or (name == b"origin" and not _is_local_url(value)):
            return False
    return True


@lru_cache(16)
def _is_local_url(url: bytes) -> bool:
    try:
        return _is_loopback(urlsplit(url.decode()).hostname or "")
    except ValueError:
        return False


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
