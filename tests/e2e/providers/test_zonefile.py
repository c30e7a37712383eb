"""What the zonefile provider reads, and what its edits leave."""

import random
from datetime import datetime, timezone

import pytest
from zonefiles import HEAD, endpoint

ADOPT = ("--adopt", "unowned")
WWW = [endpoint("www", "192.0.2.10")]
WWW_LINE = "www.example.com. 300 IN A 192.0.2.10\n"

BY_HAND = """\
; Kept by hand.
$ORIGIN example.com.
$ttl 1h
@\tIN\tSOA\tns1 hostmaster (
\t\t41 ; serial (raise it!)
\t\t2h 15m 2w 5m )
\tNS\tns1

ns1   A     192.0.2.53   ; "glue"
Mixed in 1H30m a 192.0.2.54
txt   TXT   "semi;colon (" unquoted ( "two"
            "lines" )
ssh   SSHFP 1 1 dd465c09cfa51fb45020cc83316fff21b9ec74ac
odd   TYPE65280 \\# 2 abcd
$ORIGIN lab.example.com.
host  MX    10 mail
"""


def raised(text, serial=1):
    return text.replace(" me 1 ", f" me {serial + 1} ")


def test_the_basic_types_are_written_as_servers_read_them(zones):
    long_text = "k=" + "x" * 300
    zones.converge(
        [
            endpoint("www", "192.0.2.10", "2001:DB8:0::10", ttl=60),
            endpoint("*.apps", "www.example.com"),
            endpoint("bücher", "192.0.2.11"),
            endpoint("@", "10 www.example.com", type="MX"),
            endpoint("@", 'a "b" \\ ; (ü)', long_text, type="TXT"),
            endpoint("@", '0 issue "ca.example.net; a=b"', type="CAA"),
            endpoint("_sip._tcp", "1 2 5060 www.example.com", "0 0 0 .", type="SRV"),
            endpoint("child", "ns.example.net", type="NS"),
            endpoint("10", "www.example.com", type="PTR"),
        ]
    )
    assert zones.records() == [
        "*.apps.example.com 300 CNAME www.example.com.",
        "10.example.com 300 PTR www.example.com.",
        "_sip._tcp.example.com 300 SRV 0 0 0 .",
        "_sip._tcp.example.com 300 SRV 1 2 5060 www.example.com.",
        "child.example.com 300 NS ns.example.net.",
        'example.com 300 CAA 0 issue "ca.example.net; a=b"',
        "example.com 300 MX 10 www.example.com.",
        r'example.com 300 TXT "a \"b\" \\ ; (\195\188)"',
        f'example.com 300 TXT "{long_text[:255]}" "{long_text[255:]}"',
        "www.example.com 60 A 192.0.2.10",
        "www.example.com 60 AAAA 2001:db8::10",
        "xn--bcher-kva.example.com 300 A 192.0.2.11",
    ]
    zones.check_with_servers()
    zones.converge([])
    assert zones.file.read_text() == raised(HEAD, 2)


def test_other_lines_keep_their_bytes(zones):
    zones.file.write_text(BY_HAND)
    zones.converge(WWW)
    assert zones.text() == BY_HAND.replace("41 ;", "42 ;") + WWW_LINE
    zones.check_with_servers()
    zones.converge([])
    assert zones.file.read_text() == BY_HAND.replace("41 ;", "43 ;")


def test_records_are_read_by_meaning(zones):
    zones.file.write_text(
        BY_HAND + "$ORIGIN raw\n@ TYPE1 \\# 4 c0000201\nother.example.org. A 192.0.2.1\n"
    )
    same = [
        endpoint("mixed", "192.0.2.54", ttl=5400),
        endpoint("txt", "semi;colon (unquotedtwolines", type="TXT", ttl=3600),
        endpoint("host.lab", "10 mail.lab.example.com", type="MX", ttl=3600),
        endpoint("raw.lab", "192.0.2.1", ttl=3600),
    ]
    before = zones.text()
    changes = zones.converge(same, *ADOPT).json["changes"]
    assert [change["action"] for change in changes] == ["adopt"] * 4
    assert zones.text() == before.replace("41 ;", "42 ;")


def test_a_changed_set_keeps_its_place_and_its_comments(zones):
    zones.file.write_text(HEAD + "www A ( ; ours\n 192.0.2.1 ) ; now\nz A 192.0.2.2\n")
    zones.converge(WWW, *ADOPT)
    assert zones.text() == raised(HEAD) + WWW_LINE[:-1] + " ; ours\n; now\nz A 192.0.2.2\n"
    zones.converge([])
    assert zones.text() == raised(HEAD, 2) + "; ours\n; now\nz A 192.0.2.2\n"


def test_neighbours_keep_what_they_inherited(zones):
    head = "@ 900 SOA ns.example.net. me 1 7200 900 1209600 300\n NS ns.example.net.\n"
    zones.file.write_text(head + "www 77 A 192.0.2.1\n IN TXT mine\nnext A 192.0.2.2\n")
    neighbours = ["next.example.com 77 A 192.0.2.2", 'www.example.com 77 TXT "mine"']
    zones.converge(WWW, *ADOPT)
    assert zones.text().endswith(WWW_LINE + " 77 IN TXT mine\nnext A 192.0.2.2\n")
    zones.converge([])
    assert zones.text() == raised(head, 2) + "www.example.com. 77 IN TXT mine\nnext A 192.0.2.2\n"
    assert zones.records() == neighbours


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_leave_the_meaning_of_the_rest(zones, seed):
    dice = random.Random(seed)
    lines = ["@ 900 SOA ns.example.net. me 1 7200 900 1209600 300", " NS ns.example.net."]
    for number in range(40):
        lines += dice.choices([[], [f"$ORIGIN o{number}.example.com."], ["; note"]], [6, 1, 1])[0]
        lines += [f"$TTL {number + 1000}"] * (number > 25 and dice.random() < 0.1)
        sets = dice.sample(["A 192.0.2.1", "TXT x", "MX 1 @"], dice.randint(1, 3))
        for position, data in enumerate(sets):
            owner = f"n{number}" if position == 0 or dice.random() < 0.2 else ""
            lines.append(f"{owner} {dice.choice(['', '', dice.randint(1, 999)])} {data}")
    zones.file.write_text("\n".join(lines))
    before = zones.records()
    taken = [line for line in before if " A " in line and dice.random() < 0.7]
    others = [line for line in before if line not in taken]
    names = [line.split()[0] for line in taken]

    zones.converge([{"name": name, "targets": ["192.0.2.2"]} for name in names[::2]], *ADOPT)
    assert set(zones.records()) >= set(others) | set(taken[1::2])
    zones.converge([{"name": name, "targets": ["192.0.2.1"]} for name in names], *ADOPT)
    zones.converge([], "--allow-mass-delete")
    assert zones.records() == others


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_people_save_them(zones, encoding, newline):
    typed = HEAD + "a A 192.0.2.1  \n; Grüße, and no final newline"
    zones.file.write_bytes(typed.replace("\n", newline).encode(encoding))
    zones.converge(WWW)
    assert zones.text() == (raised(typed) + "\n" + WWW_LINE).replace("\n", newline)


@pytest.mark.parametrize(("old", "new"), [(4294967295, 1), (1700000000, 1700000001)])
def test_the_serial_goes_up(zones, old, new):
    zones.file.write_text(HEAD.replace(" me 1 ", f" me {old} "))
    zones.apply(WWW)
    zones.apply(WWW)
    assert f" me {new} " in zones.text()


def test_a_dated_serial_moves_to_today(zones):
    zones.file.write_text(HEAD.replace(" me 1 ", " me 2016123107 "))
    days = [datetime.now(timezone.utc)]
    zones.apply(WWW)
    days.append(datetime.now(timezone.utc))
    assert any(f" me {day:%Y%m%d}00 " in zones.text() for day in days)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (HEAD + "$INCLUDE more\n", ".zone:4: $INCLUDE is not supported"),
        (HEAD + "\n$generate 1-9 h$ A 192.0.2.$\n", ".zone:5: $generate is not supported"),
        (HEAD + "@ NSEC a A\n", ".zone:4: the zone is signed"),
        (HEAD + "@ TYPE46 \\# 1 00\n", ".zone:4: the zone is signed"),
        (HEAD + 'a TXT ( "x"\n\n', ".zone:4: a parenthesis is not closed"),
        (HEAD + 'a TXT "x\nb TXT y"\n', ".zone:4: a quote is not closed"),
        (HEAD + "a A 192.0.2\n", '.zone:4: "192.0.2" is not an IPv4 address'),
        (HEAD + "a A 192.0.2.1 192.0.2.2\n", '.zone:4: "192.0.2.2" is not expected'),
        (HEAD + "a MX 70000 mail\n", '.zone:4: "70000" is not a number'),
        (HEAD + "a MX 10\n", ".zone:4: a name is missing"),
        (HEAD + "a INN A 192.0.2.1\n", '.zone:4: "INN" is not a record type'),
        (HEAD + "a..b A 192.0.2.1\n", '.zone:4: "a..b" is not a name'),
        (HEAD + "a 5x A 192.0.2.1\n", '.zone:4: "5x" is not a time'),
        (HEAD + "; note\ra A 192.0.2.1\r", ".zone:4: a line ends in CR alone"),
        (HEAD + "\033[32ma A 192.0.2.1\n", ".zone:4: a terminal's colour code"),
        (HEAD + raised(HEAD), ".zone:5: a second SOA"),
        (HEAD + " www 300 IN A 192.0.2.1\n", '.zone:4: "www" is not a record type'),
        (HEAD + 'a CH TXT "x"\n', '.zone:4: "CH" is not a record type'),
        (HEAD + "a example.net.\n", '.zone:4: "example.net." is not a record type'),
        ("$ORIGIN example.org.\n" + HEAD, '.zone:3: the SOA is for "example.org"'),
        (" 60 A 192.0.2.1\n", ".zone:1: the first record has no name"),
        ("", ".zone: there is no SOA"),
    ],
)
def test_a_file_that_is_refused_fails_alone(zones, text, says):
    child = zones.path / "sub.example.com.zone"
    child.write_text(text)
    result = zones.apply([*WWW, endpoint("new.sub", "192.0.2.1")], status=3)
    assert result.codes == ["zone-failed"]
    assert "sub.example.com" + says in result.stderr
    assert child.read_bytes() == text.encode()
    assert zones.records() == ["www.example.com 300 A 192.0.2.10"]


def test_a_name_below_a_dname_fails_alone(zones):
    zones.file.write_text(HEAD + "old DNAME example.org.\n")
    result = zones.apply([*WWW, endpoint("a.old", "192.0.2.1")], status=3)
    assert [problem["name"] for problem in result.json["problems"]] == ["a.old.example.com"]
    assert zones.text().endswith("example.org.\n" + WWW_LINE)
    zones.check_with_servers()


def test_a_declared_zone_is_created_once(zones, clouddns):
    flags = zones.flags(
        [{"name": "a.corp.example", "targets": ["192.0.2.1"]}], zones=[{"name": "corp.example"}]
    )
    flags[-1] += ",name_server=ns1.example.net,name_server=ns2.example.net"
    clouddns("apply", *flags)
    clouddns("plan", "--check", *flags)
    assert zones.records("corp.example") == ["a.corp.example 300 A 192.0.2.1"]
    assert "@ IN NS ns2.example.net.\n" in (zones.path / "corp.example.zone").read_text()
    zones.check_with_servers("corp.example")


def test_a_private_folder_takes_private_addresses(zones):
    wanted = [endpoint("db", "10.0.0.1")]
    assert zones.apply(wanted).codes == ["private-address"]
    zones.provider[-1] += ",private=true"
    assert zones.apply(wanted).codes == []


def test_a_record_of_an_unknown_type_is_kept(zones):
    lines = '@ ALIAS lb.example.net.\ngeo 60 IN LUA A "pick()"\n'
    zones.file.write_text(HEAD + lines)
    assert "unknown type ALIAS" in zones.converge(WWW).stderr
    assert zones.text() == raised(HEAD) + lines + WWW_LINE
    assert zones.apply([endpoint("geo", "example.net")], *ADOPT, status=3).codes == ["not-owned"]


def test_a_saved_transfer_ends_with_its_soa_again(zones):
    soa = "example.com. 300 IN SOA ns.example.net. me 1 7200 900 1209600 300\n"
    middle = "example.com. 300 IN NS ns.example.net.\n"
    zones.file.write_text(soa + middle + soa + ";; XFR size: 3 records\n")
    zones.converge(WWW)
    assert zones.text() == raised(soa) + middle + ";; XFR size: 3 records\n" + WWW_LINE
    zones.check_with_servers()


def test_a_setting_names_the_file_of_a_zone(zones, clouddns):
    zones.file = zones.file.rename(zones.path / "db.example.com")
    said = zones.apply(WWW, status=3).stderr
    assert "files such as db.example.com, but none is named ZONE.zone" in said
    zones.provider[1] += ",file=Example.com:db.example.com"
    assert "none is named" not in zones.converge(WWW).stderr
    assert zones.text().endswith(WWW_LINE)
    zones.provider[1] = f"zonefile:file=example.com:{zones.file}"
    clouddns("plan", *zones.flags(WWW), "--check", "--zone", "example.com")


def test_a_named_file_that_is_missing_fails_its_zone(zones):
    zones.provider[1] += ",file=sub.example.com:db.sub"
    result = zones.apply([endpoint("a.sub", "192.0.2.1")], status=3)
    assert (result.codes, zones.records()) == (["zone-failed"], [])
    assert "db.sub" in result.stderr


@pytest.mark.parametrize("files", ["db.example.com", "a.example:x,file=b.example:x", "a..b:x"])
def test_a_wrong_file_setting_is_refused(zones, files):
    zones.provider[1] += f",file={files}"
    assert "zonefile: file" in zones.apply(WWW, status=2).stderr
