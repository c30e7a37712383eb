"""Pebble, an ACME server for tests, and certbot as its client. Both stay on loopback."""

import contextlib
import json
import os

from cryptography import x509
from harness import free_port, require_program
from hosted import run_server
from installed import run
from servers.kubernetes import make_certificate


@contextlib.contextmanager
def pebble(folder, dns_port):
    """Yields the URL of its directory. It checks challenges with the name server on that port."""
    certificate, key = make_certificate(folder, "pebble")
    port = free_port()
    config = {"listenAddress": f"127.0.0.1:{port}", "httpPort": 5002, "tlsPort": 5001}
    config |= {"certificate": str(certificate), "privateKey": str(key)}
    (folder / "pebble.json").write_text(json.dumps({"pebble": config}))
    command = ["env", "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0", require_program("pebble")]
    command += ["-config", folder / "pebble.json", "-dnsserver", f"127.0.0.1:{dns_port}"]
    with run_server(command, port):
        yield f"https://127.0.0.1:{port}/dir"


def certbot(folder, directory, names, auth_hook, cleanup_hook):
    """Returns the names in the certificate."""
    command = [require_program("certbot"), "certonly", "--non-interactive", "--agree-tos"]
    command += ["--register-unsafely-without-email", "--server", directory, "--cert-name", "test"]
    command += [f"--{kind}-dir={folder}/certbot" for kind in ("config", "work", "logs")]
    command += ["--manual", "--preferred-challenges", "dns", "-d", ",".join(names)]
    command += ["--manual-auth-hook", auth_hook, "--manual-cleanup-hook", cleanup_hook]
    run(*command, env=os.environ | {"REQUESTS_CA_BUNDLE": str(folder / "pebble.crt")})
    issued = x509.load_pem_x509_certificate((folder / "certbot/live/test/cert.pem").read_bytes())
    extension = issued.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    return set(extension.value.get_values_for_type(x509.DNSName))
