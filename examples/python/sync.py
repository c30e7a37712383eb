"""Points one name at an address: sync.py zonefile:dir=zones www.example.com 192.0.2.10"""

import sys

import clouddns

spec, name, target = sys.argv[1:]

wanted = clouddns.Endpoints()
wanted.add(name, [target], ttl=60)
with clouddns.Provider.open(spec) as provider, clouddns.Sync(provider, "my-controller") as sync:
    report = sync.apply(wanted, timeout=60)
for change in report.changes:
    print(change.action, change.name, change.type)
for problem in report.problems:
    print(problem.message, file=sys.stderr)
sys.exit(report.has_errors)
