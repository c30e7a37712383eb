"""A provider that is a Python class."""

import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import clouddns
import pytest


class Service(clouddns.DnsOps):
    """Takes every batch, and stores nothing."""

    batches = 0

    def list_zones(self, context, into):
        into.add("Z", "example.com")

    def read_page(self, context, page):
        self.page = page

    def apply(self, context, batch):
        self.batches += 1


def sync_of(service):
    return clouddns.Sync(clouddns.Provider("mine", service), "me")


@pytest.mark.parametrize("slot", ["list_zones", "read_page", "apply"])
@pytest.mark.parametrize("kind", [KeyError, KeyboardInterrupt, SystemExit])
def test_an_exception_comes_back_to_the_caller(wanted, slot, kind):
    service, mine = Service(), kind("mine")

    def fail(*_):
        raise mine

    setattr(service, slot, fail)
    with pytest.raises(kind) as raised:
        sync_of(service).apply(wanted)
    assert raised.value is mine
    assert service.batches == 0


def test_an_error_of_ours_is_an_answer(wanted):
    class Refusing(Service):
        def apply(self, context, batch):
            raise clouddns.RejectedError("no thanks")

    report = sync_of(Refusing()).apply(wanted)
    assert [(each.code, "no thanks" in each.message) for each in report.problems] == [
        ("rejected", True)
    ]


def test_a_callback_that_did_no_work_is_no_success(wanted):
    class Lazy(Service):
        def read_page(self, context, page):
            yield

    with pytest.raises(TypeError, match="must return None"):
        sync_of(Lazy()).apply(wanted)


def test_a_page_that_lost_a_record_is_not_believed(wanted):
    class Careless(Service):
        def read_page(self, context, page):
            with pytest.raises(ValueError, match="NUL"):
                page.records.add("www.example.com", "TXT", 300, ["a\0b"])

    service = Careless()
    assert [each.code for each in sync_of(service).apply(wanted).problems] == ["zone-failed"]
    assert service.batches == 0


def test_an_argument_ends_with_its_callback(wanted):
    service = Service()
    sync_of(service).plan(wanted)
    with pytest.raises(clouddns.ClosedError):
        service.page.records.add("www.example.com", "A", 300, ["192.0.2.1"])


def test_a_callback_may_close_what_is_running(wanted):
    class Closing(Service):
        def read_page(self, context, page):
            sync.close()
            wanted.close()

    sync = sync_of(Closing())
    assert len(sync.apply(wanted).changes) == 1


def test_a_callback_that_calls_its_own_sync_gets_an_error(wanted):
    class Nesting(Service):
        def read_page(self, context, page):
            with pytest.raises(clouddns.InvalidError):
                sync.refresh(timeout=5)

    sync = sync_of(Nesting())
    assert len(sync.plan(wanted).changes) == 1


def test_the_provider_lives_as_long_as_its_sync(wanted):
    service = Service()
    alive, sync = weakref.ref(service), sync_of(service)
    del service
    gc.collect()
    sync.apply(wanted)
    assert alive().batches == 1
    sync.close()
    assert alive() is None


def test_a_call_that_outlasts_its_callback_is_cancelled(wanted, tmp_path):
    (tmp_path / "in.yaml").write_text("endpoints: []")
    source, waits = clouddns.Source(), []
    source.add_path(str(tmp_path / "in.yaml"))
    source.read()

    class Forgetful(Service):
        def list_zones(self, context, into):
            waits.append(pool.submit(source.wait, context=context, timeout=60))
            time.sleep(0.2)
            super().list_zones(context, into)

    with ThreadPoolExecutor(1) as pool:
        sync_of(Forgetful()).apply(wanted)
    assert isinstance(waits[0].exception(), clouddns.CancelledError | clouddns.ClosedError)
