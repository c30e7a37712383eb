"""client.py PROVIDER FILE: does what client.c does."""

import sys

import clouddns


def show(plan: clouddns.Plan) -> None:
    print(plan.render(clouddns.Format.JSON), end="")


class Listener(clouddns.ControllerOps):
    def cycle(self, plan: clouddns.Plan) -> None:
        show(plan)


spec, path = sys.argv[1:]
with clouddns.Sync(clouddns.Provider.open(spec), "release", domain=["example.com"]) as sync:
    source = clouddns.Source()
    source.add_path(path)
    show(sync.plan(source.read()))

    wanted = clouddns.Endpoints()
    wanted.add("job.example.com", ["192.0.2.77"], ttl=60)
    show(sync.apply_source("service/default/job", wanted))

    controller = clouddns.Controller(Listener(), once=True)
    controller.run(source, sync)
    sys.exit(controller.has_errors)
