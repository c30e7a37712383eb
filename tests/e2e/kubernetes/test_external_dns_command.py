"""`clouddns external-dns`: external-dns's flags, variables and defaults."""

import json
import re
import shlex
import signal
import subprocess

import pytest
from harness import COMMAND
from manual import samples
from name_servers import SECRET, Bind
from objects import Listener, eventually, ingress, service
from servers.kubernetes import ApiServer
from servers.webhook import Webhook

A, B = "192.0.2.1", "192.0.2.2"
REQUIRED = ["--source=service", "--provider=aws", "--policy=sync"]
RFC2136 = "--source=ingress --policy=sync --provider=rfc2136 --rfc2136-zone=example.com"
START = "--kubernetes --as-external-dns"


@pytest.fixture
def cluster():
    with ApiServer() as server:
        server.put(service("a", A), ingress("b", B), service("c", A, host="c.sub"))
        yield server


@pytest.fixture
def once(clouddns, cluster):
    def run(*args, **options):
        return clouddns("external-dns", f"--server={cluster.url}", "--once", *args, **options)

    return run


@pytest.fixture
def translation(clouddns):
    """The flags that `run` gets. The kubeconfig is missing, so nothing starts or listens."""

    def run(*args, **options):
        log = clouddns("external-dns", "--kubeconfig=none", *args, status=2, **options).stderr
        words = shlex.split(re.search("as: clouddns run (.*)", log)[1])
        return " ".join(word for word in words if word != "--kubeconfig=none")

    return run


def addresses(zone):
    return [line.split()[0] for line in zone.lines() if " A " in line]


def test_the_defaults(translation):
    assert translation(*REQUIRED) == (
        f"{START} --provider=route53 --domains-select-zones --registry=external-dns "
        "--owner=default --source=service --policy=sync --timed-only --listen=:7979"
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--txt-owner-id one --migrate-from-txt-owner=two", "--owner=one --adopt=external-dns:two"),
        ("--no-exclude-unschedulable", "--exclude-unschedulable=false"),
        (
            "--domain-filter=a.org --exclude-domains=b.a.org",
            "--domain=a.org --exclude-domain=b.a.org",
        ),
        ("--aws-zone-tags=a=b --aws-zone-tags=c=", "--zone-tag=a=b --zone-tag=c "),
        ("--zone-id-filter=/hostedzone/Z1", "--zone=/hostedzone/Z1"),
        ("--aws-zone-type=private", "--zone-type=private"),
        ("--source=crd --events-emit=RecordReady", "--emit-events --write-status"),
        ("--request-timeout=5s", "--kubernetes-timeout=5s"),
        ("--aws-profile=a --aws-profile=b", "route53:profile=a --provider=route53:profile=b"),
        (
            "--aws-assume-role=arn:aws:iam::1:role/r --aws-assume-role-external-id=x",
            "--provider=route53:role_arn=arn:aws:iam::1:role/r,external_id=x",
        ),
        (f"--txt-encrypt-aes-key={'k' * 32}", "--txt-aes-key=KEY "),
    ],
)
def test_a_flag_is_translated(translation, flags, words):
    assert words in translation(*REQUIRED, *flags.split())


def test_an_empty_value_sets_nothing_and_a_regex_replaces_the_domain_lists(translation):
    empty = ["--namespace=", "--domain-filter=", "--aws-zone-type=", "--no-txt-encrypt-enabled"]
    assert translation(*REQUIRED, *empty) == translation(*REQUIRED)
    assert "--domain=" not in translation(*REQUIRED, "--domain-filter=a", "--regex-domain-filter=b")


def test_variables_set_flags_and_a_flag_wins(translation):
    variables = {
        "EXTERNAL_DNS_SOURCE": "service\ningress\n",
        "EXTERNAL_DNS_PROVIDER": "aws",
        "EXTERNAL_DNS_POLICY": "sync",
        "EXTERNAL_DNS_EVENTS": "1",
        "EXTERNAL_DNS_DRY_RUN": "True",
        "EXTERNAL_DNS_PORT": "tcp://198.18.0.1:7979",
        "EXTERNAL_DNS_VERSION": "v0.22.0",
    }
    words = translation("--policy=upsert-only", env=variables)
    assert "--source=service --source=ingress --policy=upsert-only --dry-run=true --listen" in words
    assert "--dry-run=false" in translation("--no-dry-run", env=variables)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--source=service --provider=aws", "--policy POLICY is missing"),
        ("--policy=sync --provider=aws", "--source KIND is missing"),
        ("--source=service --policy=sync --provider=azure", "--provider=azure is not supported"),
        (f"{RFC2136} --rfc2136-host=127.0.0.1", "needs --rfc2136-axfr"),
        (f"{RFC2136} --rfc2136-axfr", "needs --rfc2136-host"),
        (f"{RFC2136} --rfc2136-axfr --rfc2136-host=127.0.0.1", "needs --rfc2136-tsig-secret-alg"),
        (f"{RFC2136} --rfc2136-use-tls", "--rfc2136-use-tls is not supported"),
        ("+ --source=kong-tcpingress", '--source is "kong-tcpingress"'),
        ("+ --registry=dynamodb", "--registry=dynamodb is not supported"),
        ("+ --registry=noop", "--zone-id-filter"),
        ("+ --txt-encrypt-enabled", "--txt-encrypt-enabled is not supported"),
        ("+ --webhook-server", "--webhook-server is not supported"),
        ("+ --skipper-routegroup-groupversion=a/v2", "takes zalando.org/v1"),
        ("+ --txt-owner-id=", "cannot be empty"),
        ("+ --ignore-hostname-annotation", "needs --fqdn-template"),
        ("+ --aws-zone-type=both", "--aws-zone-type takes public or private"),
        ("+ --no-policy", "unknown flag --no-policy"),
        ("+ --txt-ower-id=x", "did you mean --txt-owner-id"),
    ],
)
def test_what_we_cannot_do_is_refused_by_name(once, aws, flags, says):
    assert says in once(*flags.replace("+", " ".join(REQUIRED)).split(), status=2).stderr
    assert aws.requests == []


def test_a_flag_without_effect_is_logged_without_its_value(once, aws):
    aws.add_zone("example.com")
    flags = "--aws-batch-change-size=7", "--pdns-api-key=secret", "--google-project=other"
    log = once(*REQUIRED, *flags, "--log-format=json").stderr
    messages = [json.loads(line)["message"] for line in log.splitlines()]
    unused = [message.split()[0] for message in messages if "has no effect" in message]
    assert unused == [flag.split("=")[0] for flag in flags] and "secret" not in log
    assert once(*REQUIRED, *flags, "--log-level=warning").stderr == ""


def test_a_domain_filter_hides_the_zones_above_it(once, aws):
    zone = aws.add_zone("example.com")
    once(*REQUIRED, "--domain-filter=sub.example.com")
    assert addresses(zone) == []
    once(*REQUIRED, "--domain-filter=sub.example.com", "--aws-zone-match-parent", "--dry-run")
    assert addresses(zone) == []
    once(*REQUIRED, "--domain-filter=sub.example.com", "--aws-zone-match-parent")
    assert addresses(zone) == ["c.sub.example.com"]


def test_without_a_registry_no_marker_is_written(once, aws):
    zone = aws.add_zone("example.com")
    once(*REQUIRED, "--registry=noop", "--domain-filter=example.com")
    assert zone.lines() == [f"a.example.com A 300 {A}", f"c.sub.example.com A 300 {A}"]
    assert zone.markers() == []


def test_google_and_the_memory_provider(once, cluster, google, tmp_path):
    zone = google.add_zone("example.com")
    (tmp_path / "key.json").write_text(json.dumps(google.identity.key_file()))
    variables = {
        "CLOUDSDK_API_ENDPOINT_OVERRIDES_DNS": google.url,
        "GOOGLE_APPLICATION_CREDENTIALS": tmp_path / "key.json",
    }
    common = "--source=ingress", "--policy=sync"
    cluster.put(ingress("b", B, annotations={"set-identifier": "eu", "aws-weight": "1"}))
    log = once(
        *common, "--provider=google", "--google-zone-visibility=public", env=variables
    ).stderr
    assert zone.sets["b.example.com.", "A"]["rrdatas"] == [B] and "aws-weight has no effect" in log
    assert ("a-b.example.com.", "TXT") in zone.sets
    cluster.put(ingress("b", B))
    assert (
        "+ b.example.com A"
        in once(*common, "--provider=inmemory", "--inmemory-zone=example.com").stdout
    )


def test_rfc2136_with_the_key_from_a_variable(once, cluster, tmp_path):
    with Bind(tmp_path, ["example.com"]) as server:
        flags = [*RFC2136.split(), "--rfc2136-host=127.0.0.1", f"--rfc2136-port={server.port}"]
        flags += "--rfc2136-tsig-keyname=sha256-key", "--rfc2136-tsig-secret-alg=hmac-sha256"
        flags += "--rfc2136-tsig-axfr", "--rfc2136-min-ttl=1m", "--log-level=debug"
        variables = {"EXTERNAL_DNS_RFC2136_TSIG_SECRET": SECRET}
        assert SECRET not in once(*flags, env=variables).stderr
        assert ("b.example.com", "A", 60, [B]) in server.transfer("example.com")
        assert "owner=default" in server.query("a-b.example.com", "TXT")[0]
        cluster.delete(ingress("b"))
        once(*flags, env=variables)
        assert len(server.transfer("example.com")) == 2


@pytest.mark.parametrize("domains", [["--domain-filter=example.com"], []])
def test_webhook(once, cluster, domains):
    with Webhook() as server:
        server.filter = {} if domains else {"include": ["example.com"]}
        flags = ["--source=ingress", "--policy=sync", "--provider=webhook", *domains]
        flags += f"--webhook-provider-url={server.url}", "--webhook-provider-read-timeout=1m"
        assert "timeout=1m10s" in once(*flags).stderr
        assert server.sets["b.example.com", "A"].targets == [B]
        assert "owner=default" in server.sets["a-b.example.com", "TXT"].targets[0]
        once(*flags)
        assert len(server.calls("apply")) == 2
        cluster.delete(ingress("b"))
        once(*flags)
        assert server.sets == {}


def test_it_starts_under_its_own_name(environment, tmp_path):
    program = tmp_path / "external-dns"
    program.symlink_to(COMMAND)

    def run(*args):
        return subprocess.run([program, *args], env=environment, capture_output=True, text=True)

    assert run("--version").stdout.startswith("clouddns ")
    assert "--txt-owner-id" in run("--help").stdout
    assert "--policy POLICY is missing" in run("--provider=aws").stderr


def test_with_events_it_follows_changes_and_has_the_metrics_of_external_dns(clouddns, cluster, aws):
    zone, listener = aws.add_zone("example.com"), Listener()
    flags = f"--server={cluster.url}", f"--metrics-address={listener.address}", "--events"
    process = clouddns.start("external-dns", *REQUIRED, *flags)

    def metric(name):
        found = re.search(
            rf"^external_dns_{name} (\d+)$", listener.get("/metrics")[1], re.MULTILINE
        )
        return int(found[1]) if found else -1

    eventually(lambda: metric("registry_endpoints_total") == 2)
    assert metric("controller_last_sync_timestamp_seconds") > 1e9
    aws.route53.refused = {"e.example.com"}
    cluster.put(service("d", A), service("e", A))
    eventually(lambda: metric("source_endpoints_total") == 4)
    assert "d.example.com" in addresses(zone) and metric("registry_endpoints_total") == 3
    assert metric("registry_errors_total") > 0 and metric("source_errors_total") == 0
    assert metric("controller_consecutive_soft_errors") > 0
    process.send_signal(signal.SIGTERM)
    assert process.wait(10) == 0


def test_the_steps_of_the_manual_change_no_record(clouddns, cluster, aws, environment, tmp_path):
    server = {"name": "here", "cluster": {"server": cluster.url}}
    context = {"name": "here", "context": {"cluster": "here"}}
    config = {"current-context": "here", "contexts": [context], "clusters": [server]}
    (tmp_path / "kubeconfig").write_text(json.dumps(config))
    environment["KUBECONFIG"] = str(tmp_path / "kubeconfig")
    cluster.delete(service("c"))
    cluster.put(ingress("apex", A, spec={"rules": [{"host": "example.com"}]}))
    zone = aws.add_zone("example.com")
    zone.put("example.com", "A", 300, [A])
    for label, address, resource in ("a", A, "service"), ("b", B, "ingress"), ("old", A, "service"):
        marker = "heritage=external-dns,external-dns/owner=my-cluster"
        marker += f",external-dns/resource={resource}/shop/{label}"
        zone.put(f"{label}.example.com", "A", 300, [address])
        zone.put(f"a-{label}.example.com", "TXT", 300, [f'"{marker}"'])
    before = zone.lines()
    page = "".join(each.text for each in samples("sh") if each.page == "external-dns-flags.md")
    page = page.replace("\\\n", "")
    preview, native, adopt, apex, back = map(shlex.split, re.findall("^clouddns (.*)", page, re.M))

    assert "No changes" in clouddns(*preview, status=3).stdout
    clouddns(*apex)
    assert "No changes" in clouddns(*preview).stdout
    assert "No changes" in clouddns(*native, "--once").stdout
    clouddns(*adopt, "--once")
    assert len(zone.markers()) == 3 and set(zone.lines()) < set(before)
    assert addresses(zone) == [line.split()[0] for line in before if " A " in line]
    clouddns(*back)
    assert zone.lines() == before and len(zone.markers()) == 1


def test_a_webhook_keeps_the_marker_of_a_nested_domain_filter(once):
    with Webhook() as server:
        flags = ["--source=ingress", "--policy=sync", "--provider=webhook"]
        flags += f"--webhook-provider-url={server.url}", "--domain-filter=Example.com."
        once(*flags)
        assert once(*flags, "--domain-filter=b.example.com").stdout == "No changes.\n"


def test_no_registry_with_a_webhook(once):
    with Webhook() as server:
        flags = ["--source=ingress", "--policy=sync", "--provider=webhook", "--registry=noop"]
        once(*flags, f"--webhook-provider-url={server.url}", "--domain-filter=Example.com.")
        assert list(server.sets) == [("b.example.com", "A")]


def test_no_registry_with_rfc2136(once, tmp_path):
    with Bind(tmp_path, ["open.example"]) as server:
        flags = ["--source=ingress", "--policy=sync", "--provider=rfc2136", "--registry=noop"]
        flags += "--rfc2136-host=127.0.0.1", f"--rfc2136-port={server.port}", "--rfc2136-axfr"
        flags += "--rfc2136-zone=open.example", "--rfc2136-insecure", "--combine-fqdn-annotation"
        flags.append("--fqdn-template={{.Name}}.dev.open.example")
        once(*flags, status=2)
        once(*flags, "--domain-filter=dev.open.example")
        assert server.transfer("open.example")[2:] == [("b.dev.open.example", "A", 300, [B])]
