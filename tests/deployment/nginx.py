"""A real nginx on loopback, with the manual's configuration and a certificate of its own."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from harness.servers import eventually, free_port
from tests.deployment import manual

PROGRAM = shutil.which("nginx", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
CERTIFICATE = "fullchain.pem"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def _certify(folder):
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = "-subj /CN=arena -addext subjectAltName=IP:127.0.0.1"
    command = f"{request} {names} -keyout privkey.pem -out {CERTIFICATE}"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def _configuration(folder, port, server, sub_paths):
    site = manual.block("nginx")
    location = re.search(r"^    location .*?^    }\n", site, re.DOTALL | re.MULTILINE)[0]
    locations = (
        location.replace("/arena/", f"{path}/").replace("/arena;", f"{path or '/'};")
        for path in sub_paths
    )
    site = site.replace(location, "".join(locations))
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
    site = site.replace("http://127.0.0.1:8000", server.url).replace("/etc/nginx/tls", str(folder))
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    process = "daemon off; master_process off; pid nginx.pid; events {}"
    return f"{process} http {{ access_log off; {paths}\n{site} }}"


def _listens(process, port):
    assert process.poll() is None, "nginx did not start"
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, server, sub_paths=("/arena",)):
    """Gives its origin."""
    if not (PROGRAM and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed")
    port = free_port()
    _certify(folder)
    (folder / "nginx.conf").write_text(_configuration(folder, port, server, sub_paths))
    with subprocess.Popen([PROGRAM, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(lambda: _listens(process, port))
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()
