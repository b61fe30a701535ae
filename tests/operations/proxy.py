"""A real nginx on loopback, with the configuration that the docs give and a new certificate."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from app.bench.ports import free_port
from app.db.tables import now

NAME = "forge.example.edu"
DOCS = (Path(__file__).parents[2] / "docs" / "operating.md").read_text()
SERVERS = re.search(r"(?s)```nginx\n(.*?)```", DOCS)[1]


class AsIfResolved(httpx.HTTPTransport):
    """Connects to loopback, whatever the name. The certificate must still be that of NAME."""

    def handle_request(self, request):
        direct = httpx.Request(
            request.method,
            request.url.copy_with(host="127.0.0.1"),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": NAME},
        )
        return super().handle_request(direct)


@dataclass
class Proxy:
    folder: Path
    url: str
    plain_url: str

    def client(self, address="127.0.0.1"):
        trust = ssl.create_default_context(cafile=self.folder / "fullchain.pem")
        transport = AsIfResolved(verify=trust, local_address=address)
        return httpx.Client(base_url=self.url, transport=transport, timeout=150, trust_env=False)


@contextmanager
def running_proxy(folder, upstream):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if nginx is None:
        pytest.fail("These tests need nginx: `apt-get install nginx-light`.", pytrace=False)
    folder.mkdir()
    write_certificate(folder)
    secure, plain, servers = free_port(), free_port(), SERVERS
    for documented, here in (
        ("listen 80;", f"listen 127.0.0.1:{plain};"),
        ("listen 443 ", f"listen 127.0.0.1:{secure} "),
        ("http://127.0.0.1:8000", upstream),
        ("/etc/ssl/spark-forge", str(folder)),
        ("/var/log/nginx", str(folder)),
    ):
        assert documented in servers
        servers = servers.replace(documented, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}\n"
        f"http {{ access_log {folder}/access.log; {scratch}\n{servers}}}"
    )
    with subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not listens(secure):
                assert process.poll() is None
                time.sleep(0.01)
            yield Proxy(folder, f"https://{NAME}:{secure}", f"http://{NAME}:{plain}")
        finally:
            process.terminate()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def write_certificate(folder):
    key, day = ec.generate_private_key(ec.SECP256R1()), timedelta(days=1)
    name = x509.Name.from_rfc4514_string(f"CN={NAME}")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now() - day, now() + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(NAME)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "fullchain.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "privkey.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
