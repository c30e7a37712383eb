"""Does what ../adding.c does."""

import json
import sys
import time

import clouddns

texts = [
    (f"svc-{i}.team-{i % 97}.example.com", [f"198.18.{i >> 8 & 255}.{i & 255}"])
    for i in range(int(sys.argv[1]))
]
planner = clouddns.Planner("bench")
planner.add_zone("Z", "example.com", clouddns.Visibility.PUBLIC)
wanted = clouddns.Endpoints()
began = time.process_time()
wanted.add_many(texts)
added = time.process_time()
plan = planner.plan(wanted)
both = time.process_time() - began
print(json.dumps({"add": added - began, "both": both, "changes": len(plan.changes)}))
