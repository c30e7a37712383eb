"""A folder of zone files for a test, read back by parsers that are not ours."""

import json
import subprocess

import dns.rdatatype
import dns.zone
from harness import require_program

HEAD = "$TTL 300\n@ IN SOA ns.example.net. me 1 7200 900 1209600 300\n@ IN NS ns.example.net.\n"


def endpoint(label, *targets, **more):
    """An endpoint in example.com; "@" is the apex."""
    name = "example.com" if label == "@" else f"{label}.example.com"
    return {"name": name, "targets": list(targets), **more}


class Folder:
    """Starts with an empty example.com."""

    def __init__(self, clouddns):
        self.clouddns = clouddns
        self.path = clouddns.folder / "zones"
        self.path.mkdir()
        self.file = self.path / "example.com.zone"
        self.file.write_text(HEAD)
        self.provider = ["--provider", f"zonefile:dir={self.path}"]

    def flags(self, endpoints, owner="me", **document):
        """Write an endpoint file, and return the flags that sync it."""
        file = self.path.parent / f"{owner}.json"
        file.write_text(json.dumps({"endpoints": endpoints, **document}))
        return ["-f", file.name, "--owner", owner, *self.provider]

    def apply(self, endpoints, *args, **options):
        return self.clouddns("apply", *self.flags(endpoints), "-o", "json", *args, **options)

    def converge(self, endpoints, *args):
        """Apply, and see that the next plan is empty."""
        result = self.apply(endpoints, *args)
        self.clouddns("plan", *self.flags(endpoints), "--check", *args)
        return result

    def text(self):
        """The file without the lines of markers."""
        lines = self.file.read_bytes().decode().splitlines(keepends=True)
        return "".join(line for line in lines if "._clouddns." not in line)

    def records(self, zone="example.com"):
        """What dnspython reads, without the markers, the SOA and the apex NS."""
        text = (self.path / f"{zone}.zone").read_text()
        return sorted(
            f"{name.to_text(omit_final_dot=True)} {ttl} {dns.rdatatype.to_text(data.rdtype)} {data}"
            for name, ttl, data in dns.zone.from_text(text, zone, relativize=False).iterate_rdatas()
            if b"_clouddns" not in name.labels
            and not (name.to_text() == f"{zone}." and data.rdtype.name in ("SOA", "NS"))
        )

    def check_with_servers(self, zone="example.com"):
        """Knot and BIND both load it. `-i local` keeps BIND from looking names up."""
        file = self.path / f"{zone}.zone"
        for command in (
            [require_program("kzonecheck", "knot-dnssecutils"), "-o", zone, file],
            [require_program("named-checkzone", "bind9-utils"), "-i", "local", zone, file],
        ):
            done = subprocess.run(command, capture_output=True, text=True, timeout=30)
            assert done.returncode == 0, done.stdout + done.stderr
