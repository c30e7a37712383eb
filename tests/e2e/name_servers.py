"""Real BIND and Knot on loopback, as primary servers that take signed updates and transfers."""

import base64
import contextlib
import subprocess

import dns.exception
import dns.message
import dns.query
import dns.rdatatype
import dns.tsig
import dns.update
import dns.zone
from clouds import BALANCER, Cloud, Zone
from harness import free_port, require_program
from objects import eventually
from servers.dns_proxy import DnsProxy

SECRET = base64.b64encode(b"\xff\xff a dummy secret for loopback.").decode()  # starts with "//"
OTHER_SECRET = base64.b64encode(b"another dummy secret").decode()
ALGORITHMS = ["sha256", "sha512", "sha384", "sha224", "sha1", "md5"]
KEY = dns.tsig.Key("sha256-key", SECRET)
SIGNED, READ_ONLY, OPEN = "signed.example", "read-only.example", "open.example"
ZONES = ["example.com", "example.org", SIGNED, READ_ONLY, OPEN]
HEAD = "$TTL 60\n@ SOA ns.example.net. me {serial} 60 60 3600 60\n@ NS ns.example.net.\n"
DNSSEC_TYPES = ("RRSIG", "NSEC", "NSEC3", "NSEC3PARAM", "DNSKEY", "CDS", "CDNSKEY", "TYPE65534")


def key_statement(algorithm="sha256", secret=SECRET):
    return f'key "{algorithm}-key" {{\n\talgorithm hmac-{algorithm};\n\tsecret "{secret}";\n}};\n'


def key_item(algorithm="sha256"):
    return f"  - id: {algorithm}-key\n    algorithm: hmac-{algorithm}\n    secret: {SECRET}\n"


class NameServer:
    """Use it in a `with` block. It has a key ALGORITHM-key for each of ALGORITHMS."""

    def __init__(self, folder, zones=ZONES):
        self.folder, self.zones, self.port, self.process = folder, zones, free_port(), None
        self.key_file = folder / "tsig.key"
        self.key_file.write_text(self.key_text)
        for zone in zones:
            (folder / f"{zone}.zone").write_text(HEAD.format(serial=1))
        (folder / "server.conf").write_text(self.configuration())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        log = self.folder / "server.log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=output, stderr=output
            )

        def is_ready():
            assert self.process.poll() is None, log.read_text()
            with contextlib.suppress(OSError, EOFError, dns.exception.Timeout):
                return all(self.query(zone, "SOA") for zone in self.zones)

        eventually(is_ready, log.read_text, seconds=60)

    def kill(self):
        with self.process:
            self.process.kill()

    def query(self, name, kind):
        response = dns.query.tcp(dns.message.make_query(name, kind), "127.0.0.1", 10, self.port)
        return sorted(str(item) for rrset in response.answer for item in rrset)

    def dig(self, name, kind="A"):
        command = [require_program("dig", "bind9-dnsutils"), "@127.0.0.1", "-p", str(self.port)]
        command += ["-r", "+short", "+norecurse", name, kind]
        return sorted(subprocess.check_output(command, text=True, timeout=30).splitlines())

    @contextlib.contextmanager
    def update(self, zone):
        message = dns.update.UpdateMessage(zone, keyring=KEY)
        yield message
        response = dns.query.tcp(message, "127.0.0.1", 30, self.port)
        assert response.rcode() == 0, response

    def transfer(self, zone):
        """Each set as (name, type, TTL, values)."""
        options = {"port": self.port, "keyring": KEY, "relativize": False, "lifetime": 60}
        copy = dns.zone.from_xfr(dns.query.xfr("127.0.0.1", zone, **options), relativize=False)
        return [
            (
                str(name)[:-1],
                dns.rdatatype.to_text(found.rdtype),
                found.ttl,
                sorted(map(str, found)),
            )
            for name, found in copy.iterate_rdatasets()
        ]

    def empty(self, zone):
        sets = [
            (name, kind)
            for name, kind, _, _ in self.transfer(zone)
            if kind not in DNSSEC_TYPES and (name != zone or kind not in ("SOA", "NS"))
        ]
        for start in range(0, len(sets), 500):
            with self.update(zone) as message:
                for name, kind in sets[start : start + 500]:
                    message.delete(f"{name}.", kind)

    def spec(self, *zones, port=None, **more):
        """`wait` asks this server alone, so the host in the NS record is never looked up."""
        settings = {"server": f"127.0.0.1:{port or self.port}", "key_file": self.key_file}
        settings |= {"secondary": f"127.0.0.1:{self.port}"} | more
        words = [f"{key}={value}" for key, value in settings.items() if value is not None]
        return "rfc2136:" + ",".join(words + [f"zone={zone}" for zone in zones or ["example.com"]])


class Bind(NameServer):
    key_text = key_statement()

    def command(self):
        return [require_program("named", "bind9"), "-g", "-n1", "-c", self.folder / "server.conf"]

    def zone_statement(self, zone):
        keys = "".join(f"key {algorithm}-key; " for algorithm in ALGORITHMS)
        allowed = "127.0.0.1;" if zone == OPEN else keys
        updates = "none;" if zone == READ_ONLY else allowed
        return (
            f'zone "{zone}" {{ type primary; file "{zone}.zone"; allow-transfer {{ {allowed} }};'
            f"allow-update {{ {updates} }}; {'dnssec-policy default;' * (zone == SIGNED)} }};\n"
        )

    def options(self):
        """Nothing here lets it contact another server."""
        return (
            f'options {{ directory "{self.folder}"; pid-file none; session-keyfile none;'
            f"listen-on port {self.port} {{ 127.0.0.1; }}; listen-on-v6 {{ none; }};"
            "recursion no; notify no; dnssec-validation no; };\ncontrols {};\n"
        )

    def configuration(self):
        keys, zones = map(key_statement, ALGORITHMS), map(self.zone_statement, self.zones)
        return "".join([self.options(), *keys, *zones])


class Knot(NameServer):
    key_text = f"# hmac-sha256:sha256-key:{SECRET}\nkey:\n{key_item()}"

    def command(self):
        return [require_program("knotd", "knot"), "-c", self.folder / "server.conf"]

    def zone_item(self, zone):
        acl = {READ_ONLY: "read", OPEN: "open"}.get(zone, "write")
        return f"  - domain: {zone}\n    acl: {acl}\n" + "    dnssec-signing: on\n" * (
            zone == SIGNED
        )

    def options(self):
        return (
            f"server:\n  listen: 127.0.0.1@{self.port}\n  rundir: {self.folder}\n"
            "  udp-workers: 1\n  tcp-workers: 1\n  background-workers: 1\n  tcp-io-timeout: 30000\n"
            f"database:\n  storage: {self.folder}\n"
            f"template:\n  - id: default\n    storage: {self.folder}\n    zonefile-sync: -1\n"
        )

    def configuration(self):
        keys = ", ".join(f"{algorithm}-key" for algorithm in ALGORITHMS)
        return self.options() + (
            f"key:\n{''.join(map(key_item, ALGORITHMS))}"
            f"acl:\n  - id: write\n    key: [{keys}]\n    action: [transfer, update]\n"
            f"  - id: read\n    key: [{keys}]\n    action: transfer\n"
            "  - id: open\n    address: 127.0.0.1\n    action: [transfer, update]\n"
            f"zone:\n{''.join(map(self.zone_item, self.zones))}"
        )


class ServedZone(Zone):
    def __init__(self, name, server):
        self.name, self.id, self.server = name, name, server

    def store(self, name, kind, ttl, values):
        with self.server.update(self.name) as message:
            message.replace(f"{name}.", int(ttl), kind, *values)

    def remove(self, label, kind):
        with self.server.update(self.name) as message:
            message.delete(f"{self.full(label)}.", kind)

    def sets(self):
        for name, kind, ttl, values in self.server.transfer(self.name):
            if kind not in DNSSEC_TYPES:
                yield name, kind, f"{ttl} {' | '.join(values)}"


class Rfc2136(Cloud):
    """A name server behind the interface of clouds.Cloud. `server` is a proxy in front of it."""

    write, to_balancer = "UPDATE", f"CNAME 300 {BALANCER}."

    def __init__(self, clouddns, primary, proxy):
        self.primary = primary
        super().__init__(clouddns, proxy)
        self.use()

    def add_zone(self, name):
        self.primary.empty(name)
        return ServedZone(name, self.primary)

    def use(self, *zones, **settings):
        self.spec = self.primary.spec(*zones, port=self.server.port, **settings)


@contextlib.contextmanager
def rfc2136(clouddns, primary):
    with DnsProxy(primary.port) as proxy:
        yield Rfc2136(clouddns, primary, proxy)
