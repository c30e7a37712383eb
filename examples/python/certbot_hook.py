"""A certbot hook that answers DNS-01 challenges on any provider.

    certbot certonly --manual --preferred-challenges dns -d example.com -d '*.example.com' \\
        --manual-auth-hook 'python3 certbot_hook.py add route53' \\
        --manual-cleanup-hook 'python3 certbot_hook.py remove route53'

A name and its wildcard have their challenges at one DNS name. So each challenge is a source of its
own, and adds its value to a shared record set.
"""

import argparse
import os
import sys

import clouddns


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("action", choices=["add", "remove"])
    parser.add_argument("provider")
    parser.add_argument("--resolver", help="ask this server, not the zone's authoritative ones")
    options = parser.parse_args()
    name = f"_acme-challenge.{os.environ['CERTBOT_DOMAIN']}"
    token = os.environ["CERTBOT_VALIDATION"]

    wanted = clouddns.Endpoints()
    if options.action == "add":
        wanted.add(name, token, type="TXT", ttl=60, shared=True, visibility="public")
    sync = clouddns.Sync(clouddns.Provider.open(options.provider), "certbot")
    report = sync.apply_source(f"challenge/{token}", wanted, timeout=120)
    if report.has_errors:
        sys.exit("\n".join(f"[{each.code}] {each.message}" for each in report.problems))
    if options.action == "add":
        clouddns.Waiter(name, [token], type="TXT", resolver=options.resolver).run(timeout=600)


if __name__ == "__main__":
    main()
