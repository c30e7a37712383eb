"""After any run of changes, each object's last result is true of the zone."""

import random
import threading

import clouddns
import pytest

KEYS = [f"site/{namespace}/{name}" for namespace in "xy" for name in "abc"]
NAMES = [f"{label}.example.com" for label in "pqrs"]


class Host(clouddns.ControllerOps):
    """Each object has an address of its own, so the zone shows whose values it holds."""

    def __init__(self, provider, shared, workers):
        self.provider, self.results, self.arrived = provider, {}, threading.Condition()
        self.generation, self.names, self.shared = 0, {}, shared
        self.controller, self.context = clouddns.Controller(self), clouddns.Context()
        sync = clouddns.Sync(provider, "me", allow_mass_delete=True, workers=workers)
        self.thread = threading.Thread(
            target=lambda: self.controller.run_objects(sync, context=self.context)
        )
        self.thread.start()

    def object_result(self, result):
        with self.arrived:
            self.results[result.source] = result
            self.arrived.notify()

    def change(self, key, names, target=None):
        self.generation += 1
        if names is None:
            self.controller.remove_object(key, generation=self.generation)
        else:
            wanted = clouddns.Endpoints()
            items = [(name, address(key) if target is None else target) for name in names]
            wanted.add_many(items, shared=self.shared)
            self.controller.set_object(key, wanted, generation=self.generation)
        self.names[key] = names if target is None else ()
        with self.arrived:
            assert self.arrived.wait_for(
                lambda: key in self.results and self.results[key].generation == self.generation, 30
            )

    def published(self, key):
        records = self.provider.read_zone(self.provider.list_zones()[0])
        return {each.name for each in records if address(key) in each.targets}


def address(key):
    return f"192.0.2.{KEYS.index(key) + 1}"


@pytest.mark.parametrize("seed", [*range(10), 18])
def test_results_are_true(provider, seed):
    chance, host = (
        random.Random(seed),
        Host(provider, shared=seed % 3 == 1, workers=2 * (seed % 4 == 3)),
    )
    host.controller.finish_listing()
    unusable = set()
    try:
        for _ in range(60):
            key, names = chance.choice(KEYS), chance.sample(NAMES, chance.randint(0, 2))
            target = chance.choice([None] * 6 + [[], "192.0.2.300"])
            removed = chance.random() < 0.25
            host.change(key, None if removed else names, None if removed else target)
            unusable = (
                unusable | {key}
                if names and target is not None and not removed
                else unusable - {key}
            )
            host.change("flush/results", [])  # Its result follows those of the cycle before.
            for key, result in host.results.items():
                if key in unusable:
                    assert not result.is_synced, result
                elif key in KEYS and result.is_synced:
                    assert host.published(key) == set(host.names[key] or ()), result
                elif key in KEYS:
                    # Beside an invalid contributor of a merged set, it may be held without need.
                    invalid = any(each.code == "invalid" for each in result.problems)
                    assert invalid or host.published(key) != set(host.names[key] or ()), result
                    assert result.problems, result
    finally:
        host.context.stop()
        host.thread.join()
