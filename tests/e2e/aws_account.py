"""Finding out as which AWS identity the command acts."""

import json
from pathlib import Path

from harness import ACCESS_KEY_ID, SECRET_ACCESS_KEY

USER = f"aws_access_key_id = {ACCESS_KEY_ID}\naws_secret_access_key = {SECRET_ACCESS_KEY}\n"
ENVIRONMENT = {"AWS_ACCESS_KEY_ID": ACCESS_KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET_ACCESS_KEY}

# It prints the file ~/.aws/cli-PROFILE, and fails as an expired login does if there is none.
FAKE_CLI = """#!/bin/sh
[ "$1 $2 $4" = "configure export-credentials --format=process" ] || exit 252
cat "$HOME/.aws/cli-${3#--profile=}" 2>/dev/null || { echo "Token has expired" >&2; exit 255; }
"""


class Account:
    """Starts with no keys in the environment, and a fake `aws` first on PATH.

    `lb show` stands for any signed call.
    """

    def __init__(self, clouddns, aws):
        self.clouddns, self.aws, self.identity = clouddns, aws, aws.identity
        self.folder = Path(clouddns.environment["HOME"], ".aws")
        self.folder.mkdir()
        self.write("aws", FAKE_CLI).chmod(0o755)
        clouddns.environment["PATH"] = f"{self.folder}:{clouddns.environment['PATH']}"
        aws.network.add_balancer("web")
        for name in ENVIRONMENT:
            del clouddns.environment[name]

    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))
        return self.folder / name

    def run(self, keys, env, status):
        flags = ["--provider", f"elb:{keys}", "--verbose"]
        result = self.clouddns("lb", "show", "elb://us-east-1/web", *flags, env=env, status=status)
        for key in self.identity.keys.values():
            for secret in filter(None, (key.secret, key.token, "web-token")):
                assert secret not in result.stdout + result.stderr
        return result

    def caller(self, keys="", **env):
        self.run(keys, env, 0)
        return self.identity.keys[self.aws.requests[-1].key].principal

    def failure(self, keys="", status=1, **env):
        return self.run(keys, env, status).stderr

    def metadata(self):
        return {
            "AWS_EC2_METADATA_DISABLED": None,
            "AWS_EC2_METADATA_SERVICE_ENDPOINT": self.aws.url,
        }

    def export(self, principal, file):
        """Write what a credential program prints, and return the file."""
        return self.write(file, json.dumps({"Version": 1} | self.identity.issue(principal)))
