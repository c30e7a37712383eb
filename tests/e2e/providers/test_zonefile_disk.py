"""Nothing is lost to a full disk, a second writer or a signal."""

import fcntl
import os
import resource
import signal

import pytest
from zonefiles import HEAD, endpoint

WWW = [endpoint("www", "192.0.2.10")]


@pytest.fixture
def locked(zones):
    with zones.file.open() as holder:
        fcntl.flock(holder, fcntl.LOCK_EX)
        yield holder


def start_blocked_apply(zones):
    process = zones.clouddns.start("apply", *zones.flags(WWW))
    assert "waiting for another program to unlock" in process.stderr.readline()
    return process


def test_mode_owner_and_link_are_kept(zones, tmp_path):
    target = zones.file.rename(tmp_path / "db.example")
    zones.file.symlink_to("../db.example")
    target.chmod(0o640)
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(target, *owner)
    zones.converge(WWW)
    assert zones.file.is_symlink()
    assert "192.0.2.10" in target.read_text()
    facts = target.stat()
    assert (facts.st_mode & 0o7777, facts.st_uid, facts.st_gid) == (0o640, *owner)


def test_a_write_that_runs_out_of_room_leaves_the_old_file(zones):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(HEAD) + 10,) * 2)

    result = zones.apply(WWW, status=3, preexec_fn=little_room)
    assert result.codes == ["zone-failed"]
    assert "cannot write" in result.stderr
    assert zones.file.read_text() == HEAD
    assert os.listdir(zones.path) == [zones.file.name]


def test_writers_at_once_lose_nothing(zones, clouddns):
    zones.file.write_text(HEAD + "".join(f"h{i} A 192.0.2.1\n" for i in range(3000)))
    flags = [zones.flags([endpoint(f"w{i}", "192.0.2.2")], owner=f"o{i}") for i in range(8)]
    for process in [clouddns.start("apply", *each) for each in flags]:
        assert process.wait(60) == 0, process.stderr.read()
    assert all(f"w{i}.example.com. 300 IN A" in zones.text() for i in range(8))
    assert " me 9 " in zones.text()


def test_an_edit_made_while_we_wait_is_respected(zones, locked):
    process = start_blocked_apply(zones)
    edited = zones.path / "edited"
    edited.write_text(HEAD + "www A 192.0.2.99\n")
    edited.replace(zones.file)
    locked.close()
    assert process.wait(30) == 3
    assert "not-owned" in process.stderr.read()
    assert zones.records() == ["www.example.com 300 A 192.0.2.99"]


def test_waiting_for_the_lock_obeys_the_timeout(zones, locked):
    result = zones.apply(WWW, "--timeout", "1s", status=1)
    assert "timed out" in result.stderr
    assert zones.file.read_text() == HEAD


def test_the_first_signal_lets_the_write_finish(zones, locked):
    process = start_blocked_apply(zones)
    process.send_signal(signal.SIGTERM)
    locked.close()
    assert process.wait(30) in (0, 1)
    assert zones.records() == ["www.example.com 300 A 192.0.2.10"]


def test_the_second_signal_gives_the_write_up(zones, locked):
    process = start_blocked_apply(zones)
    process.send_signal(signal.SIGINT)
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 1
    assert "cancelled" in process.stderr.read()
    assert zones.file.read_text() == HEAD


def test_a_broken_link_is_not_taken_for_no_zone(zones):
    (zones.path / "sub.example.com.zone").symlink_to("gone")
    assert zones.apply([endpoint("a.sub", "192.0.2.1")], status=3).codes == ["zone-failed"]
    assert zones.file.read_text() == HEAD


def test_a_missing_folder_is_named(zones):
    zones.provider[-1] = "zonefile:dir=nowhere"
    assert "nowhere" in zones.apply(WWW, status=1).stderr
