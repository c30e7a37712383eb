"""The strict webhook behind the interface of clouds.Cloud."""

from clouds import Cloud, Zone
from servers.webhook import Stored


class WebhookZone(Zone):
    def __init__(self, name, server):
        self.name, self.id, self.server = name, name, server

    def store(self, name, kind, ttl, values):
        self.server.sets[name, kind] = Stored([value.rstrip(".") for value in values], int(ttl))

    def remove(self, label, kind):
        del self.server.sets[self.full(label), kind]

    def sets(self):
        for (name, kind), stored in self.server.sets.items():
            if name.endswith(self.name):
                yield name, kind, f"{stored.ttl} {' | '.join(sorted(stored.targets))}"

    def values(self):
        """As lines(), without the TTL, which depends on the webhook's habits."""
        fields = (line.split(" ", 3) for line in self.lines())
        return [f"{label} {kind} {values}" for label, kind, _, values in fields]


class WebhookCloud(Cloud):
    read, write = "list", "apply"

    def __init__(self, clouddns, server):
        super().__init__(clouddns, server)
        self.spec = server.spec()

    def add_zone(self, name):
        return WebhookZone(name, self.server)

    def actions(self):
        """The calls since this was last asked."""
        actions = [request.action for request in self.server.requests]
        self.server.requests.clear()
        return actions
