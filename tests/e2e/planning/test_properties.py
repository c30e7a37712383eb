"""What must hold for any input, tried on seeded random ones."""

import ipaddress
import json
import random

import pytest
from objects import dns_endpoint, ingress, service

SEEDS = range(3)
LABELS = ["a", "b-1", "_x", "bücher", "straße", "日本", "0", "no", "x" * 63]
PIECES = [*" \t\n\"'\\;#:,{}[]<>&%$@()=é€😀\x01\x1b\x7f\x85\xa0\u2028\u2029\u202e\ufeff\uffff"]
PIECES += ["no", "007", "\\065", "  ", "]]>", "\r\n", "&amp;", "x" * 254]


def host(rng, zone="example.net"):
    return ".".join([*rng.choices(LABELS, k=rng.randint(1, 2)), zone])


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 8)))


VALUES = {
    "A": lambda rng: f"192.0.2.{rng.randrange(256)}",
    "AAAA": lambda rng: "2001:db8:" + ":".join(rng.choices(["0", "0", "a", "ff0"], k=6)),
    "CNAME": host,
    "PTR": host,
    "MX": lambda rng: f"{rng.choice([0, 10, 65535])} {host(rng)}",
    "SRV": lambda rng: f"0 {rng.randrange(9)} 443 {host(rng)}",
    "CAA": lambda rng: f'{rng.choice([0, 128])} issue "ca.example; n={rng.randrange(9)}"',
    "TXT": text,
}


def legal_endpoints(rng, count=60):
    def one(number):
        kind = rng.choice([*VALUES, "TXT", "TXT"])
        values = [VALUES[kind](rng) for _ in range(1 if kind == "CNAME" else rng.randint(1, 3))]
        name = rng.choice(["", "*."]) + host(rng, f"n{number}.example.com")
        return {"name": name, "type": kind, "targets": values, "ttl": rng.choice([1, 60, 86400])}

    return [one(number) for number in range(count)]


def respell(rng, entry):
    """The same endpoint in other words."""

    def name(typed):
        labels = [
            label.upper() if label.isascii() else "xn--" + label.encode("punycode").decode()
            for label in typed.split(".")
        ]
        return ".".join(labels) + rng.choice(["", "."])

    def value(typed):
        if entry["type"] == "AAAA":
            return ipaddress.ip_address(typed).exploded.upper()
        if entry["type"] in ("TXT", "CAA", "A"):
            return typed
        *numbers, last = typed.split(" ")
        return "  ".join([*numbers, name(last)])

    targets = [value(typed) for typed in entry["targets"] * 2]
    return {
        "name": name(entry["name"]),
        "type": entry["type"].lower(),
        "targets": rng.sample(targets, len(targets)),
        "ttl": f"{entry['ttl']}s",
    }


@pytest.fixture(params=["zonefile", "route53", "google"])
def sync(request, clouddns, tmp_path):
    """Runs a command on an empty example.com; `text` is the input."""
    if request.param == "zonefile":
        spec = request.getfixturevalue("zones").provider[1]
    else:
        server = request.getfixturevalue("aws" if request.param == "route53" else "google")
        server.add_zone("example.com")
        spec = "route53:rate=1000" if request.param == "route53" else server.spec(rate=1000)

    def run(*args, text=None):
        if text is None:
            return clouddns(*args, "--provider", spec).stdout
        (tmp_path / "input").write_text(text)
        result = clouddns(*args, "--provider", spec, "-f", "input", "--owner", "me", "-o", "json")
        assert result.codes == []
        return result.json["changes"]

    return run


@pytest.mark.parametrize("seed", SEEDS)
def test_spelling_and_export_lead_back_to_the_same_records(sync, seed):
    rng = random.Random(seed)
    wanted = legal_endpoints(rng)
    assert len(sync("apply", text=json.dumps({"endpoints": wanted}))) == len(wanted)
    respelt = [respell(rng, entry) for entry in wanted]
    assert sync("plan", text=json.dumps({"endpoints": respelt})) == []

    as_json = sync("export", "-o", "json")
    texts = [
        sorted(t for entry in entries if entry["type"] == "TXT" for t in set(entry["targets"]))
        for entries in (wanted, json.loads(as_json)["endpoints"])
    ]
    assert texts[0] == texts[1]
    for exported in (as_json, sync("export")):
        assert sync("plan", text=exported) == []

    # The canonical form is a fixed point.
    sync("apply", "--allow-mass-delete", text="endpoints: []")
    sync("apply", text=as_json)
    assert sync("export", "-o", "json") == as_json


def rival_endpoint(rng):
    targets = rng.sample(["192.0.2.1", "192.0.2.2", "2001:db8::1", "x.example.net", "y.example"], 2)
    entry = {"name": f"n{rng.randrange(12)}.example.com", "targets": targets[: rng.randint(0, 2)]}
    return entry | rng.choice([{}, {}, {"ttl": 60}, {"ttl": 90}, {"type": "TXT"}])


def rival_object(rng, number):
    label, targets = f"n{rng.randrange(6, 18)}", rival_endpoint(rng)["targets"]
    notes = {"hostname": f"{label}.example.com"} | rng.choice([{}, {}, {"ttl": "60"}])
    more = {"annotations": notes, "namespace": rng.choice(["shop", "lab"])}
    if rng.random() < 0.2:
        entries = [{"dnsName": notes["hostname"], "targets": targets}]
        return dns_endpoint(f"o{number}", entries=entries)
    return rng.choice([service, ingress])(f"o{number}", *targets, **more)


@pytest.mark.parametrize("seed", range(8))
def test_the_order_of_input_never_matters(zones, clouddns, tmp_path, seed):
    rng = random.Random(seed)

    def run(verb, entries, objects):
        entries = [e | {"targets": rng.sample(e["targets"], len(e["targets"]))} for e in entries]
        rng.shuffle(entries)
        files = {
            "a.json": {"endpoints": entries[::2]},
            "b.json": {"endpoints": entries[1::2]},
            "c.json": {"kind": "List", "items": rng.sample(objects, len(objects))},
        }
        flags = []
        for name in rng.sample(list(files), len(files)):
            (tmp_path / name).write_text(json.dumps(files[name], indent=1))
            flags += ["-f", name]
        flags += ["--owner", "me", *zones.provider, "--allow-mass-delete"]
        result = clouddns.json(verb, *flags, status=None)
        changes = [change | {"source": None} for change in result["changes"]]
        return changes, sorted(
            {(each["code"], each.get("name", "")) for each in result["problems"]}
        )

    for _ in ("an empty zone", "a zone with markers"):
        entries = [rival_endpoint(rng) for _ in range(25)]
        objects = [rival_object(rng, number) for number in range(25)]
        first = run("plan", entries, objects)
        assert first[0] and "conflict" in dict(first[1])
        for _ in range(3):
            assert run("plan", entries, objects) == first
        run("apply", entries, objects)
        assert run("plan", entries, objects)[0] == []
