"""A running program that answers each line of its input with one line."""

import select
import subprocess


class LineProgram:
    """Leaving the `with` block closes its input. It must then exit well, and without complaint."""

    def __init__(self, command):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, bufsize=0, **pipes)

    def ask(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        assert select.select([self.process.stdout], [], [], 60)[0], f"no answer to {line}"
        return self.process.stdout.readline().decode().rstrip("\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            assert self.process.communicate(timeout=60) == (b"", b"")
            assert self.process.returncode == 0
        finally:
            self.process.kill()
