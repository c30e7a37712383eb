"""The man page, and completion in bash and zsh."""

import os
import pty
import re
import select
import subprocess

import pytest
from harness import require_program

LINES = {
    "clouddns expl": "explain",
    "clouddns lb ch": "check",
    "clouddns plan --allow-m": "--allow-mass-delete",
    "clouddns apply --owner me --policy ups": "upsert-only",
    "clouddns apply --policy=ups": "--policy=upsert-only",
    "clouddns groups plan --named-p": "--named-port",
    "clouddns plan -f wan": "wanted.yaml",
}


def read_until(terminal, pattern):
    seen = ""
    while not (found := re.search(pattern, seen)):
        assert select.select([terminal], [], [], 30)[0], seen
        seen += os.read(terminal, 4096).decode()
    return found


@pytest.mark.parametrize(
    "shell, options, setup",
    [("bash", "--norc", ""), ("zsh", "-f", "autoload compinit; compinit -u -D;")],
)
def test_tab_completes(clouddns, environment, tmp_path, shell, options, setup):
    (tmp_path / "script").write_text(clouddns("completion", shell).stdout)
    (tmp_path / "wanted.yaml").touch()
    terminal, other_end = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], other_end)
    command = ["setsid", "--ctty", require_program(shell), options, "-i"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment | {"TERM": "dumb"}, **streams
    ) as process:
        try:
            stand_in = "clouddns() { printf '<%s>\\n' \"${@: -1}\"; }; PS1=ready$((1+1))"
            os.write(terminal, f"{setup} . ./script; {stand_in}\n".encode())
            read_until(terminal, "ready2")
            for line, word in LINES.items():
                os.write(terminal, f"{line}\t\n".encode())
                assert read_until(terminal, r"(?s)<(\S*?)=?>\r\n.*ready2")[1] == word
        finally:
            process.kill()
            os.close(terminal)
            os.close(other_end)


def test_the_man_page_is_valid_and_has_every_flag(clouddns):
    page = clouddns("--man").stdout
    lint = [require_program("mandoc"), "-T", "lint", "-W", "warning"]
    done = subprocess.run(lint, input=page, capture_output=True, text=True)
    assert [line for line in done.stdout.splitlines() if "date" not in line] == []
    described = set(re.findall(r"\\fB(--[a-z0-9-]+)\\fR", page.replace("\\-", "-")))
    commands = re.findall(r"^  ([a-z-]+)  +[A-Z]", clouddns("--help").stdout, re.MULTILINE)
    helps = "".join(clouddns(command, "--help").stdout for command in commands)
    assert "--owner" in described
    assert set(re.findall(r"^  (?:-., |    )(--[a-z0-9-]+)", helps, re.MULTILINE)) == described
