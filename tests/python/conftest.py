"""These tests import the package; test_installed.py installs it and runs them."""

import clouddns
import pytest


@pytest.fixture
def provider():
    with clouddns.Provider.open("memory:zone=example.com") as opened:
        yield opened


@pytest.fixture
def sync(provider):
    with clouddns.Sync(provider, "me") as made:
        yield made


@pytest.fixture
def wanted():
    with clouddns.Endpoints() as made:
        made.add("www.example.com", ["192.0.2.1"])
        yield made
