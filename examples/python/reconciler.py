"""An asyncio reconciler: reconciler.py PROVIDER

Standard input stands for a watch on your objects, with one JSON event on each line:

    {"type": "ADDED", "key": "site/shop/web", "generation": 1, "host": "...", "target": "..."}
    {"type": "DELETED", "key": "site/shop/web"}
    {"type": "SYNCED"}      (the first listing is complete)

Standard output stands for the objects' status fields.
"""

import asyncio
import json
import sys

import clouddns


async def follow_events(controller: clouddns.Controller) -> None:
    lines = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(lines)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
    async for line in lines:
        event = json.loads(line)
        if event["type"] == "SYNCED":
            controller.finish_listing()
        elif event["type"] == "DELETED":
            controller.remove_object(event["key"])
        else:
            wanted = clouddns.Endpoints()
            wanted.add(event["host"], event.get("target"), ttl=60)
            controller.set_object(event["key"], wanted, generation=event["generation"])


async def write_statuses(controller: clouddns.Controller) -> None:
    async for result in controller.results():
        status = {
            "key": result.source,
            "observedGeneration": result.generation,
            "ready": result.is_synced and not result.is_removed,
            "finalized": result.is_synced and result.is_removed,
            "reasons": [problem.code for problem in result.problems],
        }
        print(json.dumps(status), flush=True)


async def main(spec: str) -> None:
    sync = clouddns.Sync(clouddns.Provider.open(spec), "example-reconciler")
    controller = clouddns.Controller(queue_results=True)
    jobs = controller.run_objects_async(sync), follow_events(controller), write_statuses(controller)
    tasks = [asyncio.create_task(job) for job in jobs]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    done.pop().result()  # On return, asyncio cancels the other tasks.


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
