"""Naming the failures that are a certificate's or a proxy's, where checking the connection is no help."""

import re
import ssl
from collections.abc import Iterator

from wherewasi.model.errors import UnavailableError

_PROXY_VARIABLES = "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY, or the system's proxy settings"
_WANTS_LOGIN = re.compile(r"^407|username/password|no acceptable methods", re.IGNORECASE)


def explain(error: BaseException, host: str, proxy: str | None) -> UnavailableError | None:
    """Return what to tell the user, or None if neither a certificate nor the proxy is at fault."""
    causes = list(causes_of(error))
    if refused := next((it for it in causes if isinstance(it, ssl.SSLCertVerificationError)), None):
        return _untrusted(host, getattr(refused, "verify_message", None) or "it could not be verified")
    if not proxy or any(isinstance(each, ssl.SSLError) for each in causes):
        return None
    # By name, since the model hub's client has classes of its own.
    kind = type(error).__name__
    if kind == "ProxyError":
        return refused_by_proxy(proxy, host, str(error))
    if kind in ("ConnectError", "ConnectTimeout"):
        return UnavailableError(
            f"Cannot reach the proxy {_label(proxy)}, which is the way to {host}.",
            f"Check that it is running, and {_PROXY_VARIABLES}.",
        )
    return None


def refused_by_proxy(proxy: str, host: str, answer: str) -> UnavailableError:
    if _WANTS_LOGIN.search(answer):
        return UnavailableError(
            f"The proxy {_label(proxy)} wants a user name and password that it accepts.",
            "Put them in its address, as in HTTPS_PROXY=http://USER:PASSWORD@HOST:PORT. "
            "For NTLM or Kerberos, use a local relay such as Px.",
        )
    return UnavailableError(
        f"The proxy {_label(proxy)} did not connect to {host} ({answer[:80].rstrip('. ')}).",
        "Ask for that host to be allowed, or list it in NO_PROXY if it is inside your network.",
    )


def unusable_proxy() -> UnavailableError:
    """The address is not quoted: in a malformed one, a password could be anywhere."""
    return UnavailableError(
        "The proxy's address is not a usable one that starts with http://, https:// or socks5://.",
        f"Check {_PROXY_VARIABLES}.",
    )


def _untrusted(host: str, reason: str) -> UnavailableError:
    if re.search(r"expired|not yet valid|validity", reason, re.IGNORECASE):
        remedy = "Check this machine's clock. If it is right, the server needs a new certificate."
    elif re.search(r"mismatch|not match", reason, re.IGNORECASE):
        remedy = "Check the address, and whether this network wants you to sign in first."
    else:
        remedy = (
            "If your company has its own certificate authority, add that to the system's certificates, "
            "or name its file in SSL_CERT_FILE."
        )
    return UnavailableError(f"The certificate of {host} is not trusted ({reason.rstrip('. ')}).", remedy)


def _label(proxy: str) -> str:
    """Return the host and port, without any password."""
    return proxy.partition("://")[2].rpartition("@")[2].rstrip("/")


def causes_of(error: BaseException | None) -> Iterator[BaseException]:
    """Yield the error, and then each one that led to it."""
    while error:
        yield error
        error = error.__cause__ or error.__context__
