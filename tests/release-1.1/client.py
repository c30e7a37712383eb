"""client.py PROVIDER FILE: does what client.c does."""

import asyncio
import json
import sys

import clouddns
from clouddns import Format


def apply_and_undo(provider: clouddns.Provider, path: str) -> None:
    source = clouddns.Source()
    source.add_path(path)
    with clouddns.Sync(provider, "release", cluster_id="eu") as sync:
        report = sync.apply(source.read())
        print(report.render(Format.JSON), end="")
        print(sync.apply_plan(sync.plan_undo(report)).render(Format.JSON), end="")
        print(sync.list_owners(None, "other", Format.JSON), end="")


async def hand_over_object(provider: clouddns.Provider) -> None:
    sync = clouddns.Sync(provider, "operator", no_auto_lookup=True)
    controller = clouddns.Controller(once=True, queue_results=True)
    wanted = clouddns.Endpoints()
    wanted.add("pool.example.com", ["192.0.2.77"], shared=True)
    controller.set_object("site/default/job", wanted, generation=3)
    controller.finish_listing()
    await controller.run_objects_async(sync)

    result = await anext(controller.results())
    placement = result.verdicts[0].placements[0]
    records = await provider.read_name_async(placement.zone, "pool.example.com")
    facts = result.source, result.generation, int(result.is_synced), placement.zone.name
    print(json.dumps([*facts, len(placement.records[0].targets), len(records)]))


spec, path = sys.argv[1:]
with clouddns.Provider.open(spec) as opened:
    apply_and_undo(opened, path)
    asyncio.run(hand_over_object(opened))
