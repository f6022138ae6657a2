"""A company's network on loopback: its own certificate authority, a TLS site, and the proxies before it."""

import base64
import select
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.model_servers import Handler, LoopbackServer

PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "authority.pem"
        self._key = ec.generate_private_key(ec.SECP256R1())
        made = self._signed("Acme", self._key, 1, x509.BasicConstraints(ca=True, path_length=None))
        self.file.write_bytes(made.public_bytes(PEM))

    def context_for(self, *hosts: str, days_left: int = 1) -> ssl.SSLContext:
        key, file = ec.generate_private_key(ec.SECP256R1()), self.file.with_name("server.pem")
        names = x509.SubjectAlternativeName([x509.DNSName(each) for each in hosts])
        private = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        file.write_bytes(private + self._signed(hosts[0], key, days_left, names).public_bytes(PEM))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        return context

    def _signed(self, name, key, days_left, extension):
        now = datetime.now(UTC)
        return (
            x509.CertificateBuilder()
            .subject_name(x509.Name.from_rfc4514_string(f"CN={name}"))
            .issuer_name(x509.Name.from_rfc4514_string("CN=Acme"))
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(days=9))
            .not_valid_after(now + timedelta(days=days_left))
            .add_extension(extension, critical=True)
            .sign(self._key, hashes.SHA256())
        )


def secure(server: LoopbackServer, context: ssl.SSLContext) -> None:
    """Have a running server speak TLS from its next connection on."""

    def accept():
        connection, address = server._server.socket.accept()
        return context.wrap_socket(connection, server_side=True), address

    server._server.get_request = accept


def port_of(server: LoopbackServer) -> int:
    return int(server.url.rpartition(":")[2])


def _relay(client: socket.socket, target: LoopbackServer) -> None:
    with socket.create_connection(("127.0.0.1", port_of(target))) as far, suppress(OSError):
        other = {client: far, far: client}
        while ready := select.select(list(other), [], [], 5)[0]:
            if not (data := ready[0].recv(65_536)):
                return
            other[ready[0]].sendall(data)


class _ConnectHandler(Handler):
    def do_CONNECT(self):
        proxy, host = self.server.owner, self.path.rpartition(":")[0]
        proxy.asked.append(host)
        login = f"Basic {base64.b64encode(proxy.login.encode()).decode()}"
        if proxy.login and self.headers["Proxy-Authorization"] != login:
            self.begin(407, 0, {})
        elif host not in proxy.hosts:
            self.begin(403, 0, {})
        else:
            self.begin(200, 0, {})
            _relay(self.connection, proxy.hosts[host])

    def do_GET(self):
        self.begin(407, 0, {})


class _SocksHandler(Handler):
    def handle(self):
        proxy, read = self.server.owner, self.rfile.read
        read(read(2)[1])  # the ways to log in
        self.wfile.write(b"\x05\x00")
        assert read(4)[3] == 3, "a name, for the proxy to look up"
        proxy.asked.append(host := read(read(1)[0]).decode())
        read(2)  # the port
        self.wfile.write(b"\x05" + (b"\x00" if host in proxy.hosts else b"\x02") + b"\x00\x01" + bytes(6))
        if host in proxy.hosts:
            _relay(self.connection, proxy.hosts[host])


@dataclass
class HttpProxy(LoopbackServer):
    hosts: dict[str, LoopbackServer]
    """Only the proxy knows these names, and it connects to nothing else."""
    login: str = ""
    asked: list[str] = field(default_factory=list)

    handler = _ConnectHandler


class SocksProxy(HttpProxy):
    handler = _SocksHandler
