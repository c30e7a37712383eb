import json

import pytest
from servers.kubernetes import RESOURCES, ApiServer


@pytest.fixture
def apply(zones, tmp_path):
    """`apply(objects, flag...)` syncs a file of objects into the folder of zones."""

    def run(objects, *args, **options):
        (tmp_path / "objects.json").write_text(json.dumps({"kind": "List", "items": objects}))
        flags = ["-f", "objects.json", "--owner", "me", *zones.provider, "-o", "json"]
        return zones.clouddns("apply", *flags, *args, **options)

    return run


@pytest.fixture
def from_file_and_cluster(apply, zones):
    """The records that a file of objects gives. A cluster that has them must want the same."""

    def run(objects, *args, codes=()):
        assert set(apply(objects, *args).codes) - {"pending"} == set(codes)
        with ApiServer() as server:
            server.served, server.page_size = set(RESOURCES), 2
            server.put(*reversed(objects))
            flags = ["--kubernetes-server", server.url, "--owner", "me", *zones.provider, *args]
            zones.clouddns("plan", "--check", *flags)
        return zones.records()

    return run
