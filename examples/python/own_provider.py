"""A provider of one's own.

Three methods are enough: ownership, planning and the guards are the library's. This one keeps one
zone in a dict, where yours would call its DNS service.
"""

import clouddns


class Service(clouddns.DnsOps):
    def __init__(self) -> None:
        self.records: dict[tuple[str, str], clouddns.Record] = {}

    def list_zones(self, context: clouddns.Context, into: clouddns.Zones) -> None:
        into.add("zone-1", "example.com")

    def read_page(self, context: clouddns.Context, page: clouddns.Page) -> None:
        for record in self.records.values():
            page.records.add(record.name, record.type, record.ttl, record.values)

    def apply(self, context: clouddns.Context, batch: clouddns.Batch) -> None:
        """All or nothing. On `StaleError` the library reads again, and plans anew."""
        records = dict(self.records)
        for record in batch.deletes:
            stored = records.pop((record.name, record.type), None)
            if not stored or (stored.ttl, stored.targets) != (record.ttl, record.targets):
                raise clouddns.StaleError(f"{record.name} has changed")
        for record in batch.creates:
            if records.setdefault((record.name, record.type), record) is not record:
                raise clouddns.StaleError(f"{record.name} exists")
        self.records = records


service = Service()
with clouddns.Provider("mine", service) as provider, clouddns.Sync(provider, "me") as sync:
    for target in ("192.0.2.1", "192.0.2.2"):
        wanted = clouddns.Endpoints()
        wanted.add("www.example.com", [target])
        print(sync.apply(wanted), end="")
print(f"The service holds {len(service.records)} record sets.")
