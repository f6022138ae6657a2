"""The certificate that a server shows: the one that it was given, or one that it signs itself."""

import socket
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from wherewasi.config.settings import ServeSettings
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.hosts import address_of, is_loopback
from wherewasi.net.server.listener import Listener, Tls
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.home import Home, make_private_folder

# Apple's systems take none that lasts over 825 days.
_VALIDITY = timedelta(days=820)
_RENEWED_BEFORE = timedelta(days=30)


def chosen(home: Home, wanted: ServeSettings, listener: Listener) -> Tls | None:
    """Beyond loopback a token would cross the network in the clear, so TLS is on unless it is refused."""
    if wanted.tls_key and not wanted.tls_cert:
        raise InvalidError("A TLS key was given with no certificate.", "Add --tls-cert.")
    if not wanted.tls:
        return None
    if wanted.tls_cert:
        key = home.config_dir / Path(wanted.tls_key).expanduser() if wanted.tls_key else None
        return Tls(home.config_dir / Path(wanted.tls_cert).expanduser(), key)
    return None if is_loopback(listener.address) else _self_signed(home.data_dir, listener.host)


def best_name(certified: set[str], host: str) -> str:
    """A client checks the certificate against the name in the link, so the link should bear one of its."""
    fitting = (
        name for name in sorted(certified) if "*" not in name and is_loopback(name) == is_loopback(host)
    )
    return host if host.lower() in certified else next(fitting, host)


def lasting() -> str:
    """With its key, for clients that know it by its fingerprint and would not know another."""
    return _make({"localhost"}, datetime.now(UTC), timedelta(days=36_500))


def own_names() -> set[str]:
    name = socket.gethostname().lower()
    return {"localhost", name, f"{name.partition('.')[0]}.local"}


def _self_signed(folder: Path, host: str) -> Tls:
    """Kept for as long as it fits, since each new one has to be accepted again on every phone."""
    file, now = folder / "certificate.pem", datetime.now(UTC)
    old, names = _read(file), names_in(file)
    if not old or host.lower() not in names or old.not_valid_after_utc < now + _RENEWED_BEFORE:
        make_private_folder(folder)
        try:
            write_atomically(file, _make({host.lower(), "127.0.0.1", *own_names(), *names}, now).encode())
        except OSError as error:
            hint = "Check its permissions and the free space, then try again."
            raise UnavailableError(f"Cannot write {file}: {error.strerror}.", hint) from error
    return Tls(file)


def names_in(file: Path) -> set[str]:
    with suppress(x509.ExtensionNotFound):
        if certificate := _read(file):
            names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
            return {str(each.value).lower() for each in names}
    return set()


def fingerprint(file: Path) -> str:
    certificate = _read(file)
    return certificate.fingerprint(hashes.SHA256()).hex(":").upper() if certificate else ""


def _read(file: Path) -> x509.Certificate | None:
    with suppress(OSError, ValueError):
        return x509.load_pem_x509_certificate(file.read_bytes())
    return None


def _make(names: set[str], now: datetime, validity: timedelta = _VALIDITY) -> str:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "wherewasi")])
    alternatives = [
        x509.IPAddress(address) if (address := address_of(name)) else x509.DNSName(name)
        for name in sorted(filter(str.isascii, names))
    ]
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + validity)
        .add_extension(x509.SubjectAlternativeName(alternatives), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return (certificate.public_bytes(pem) + private).decode()
