"""Real OpenTofu and its real providers apply the output, to servers on loopback."""

import json
import subprocess

import pytest
from clouds import BALANCER, CloudDns, want
from harness import TOOLS, missing, require_program
from record_samples import ENDPOINTS, GEOPROXIMITY, PRINTER

pytestmark = pytest.mark.unsanitized

TEXT = 'a "quote", a \\, ${var.x} %{ if } $${y} %%{z} $$$%{'
LONG = "v=DKIM1; " + "k" * 400


class Tofu:
    """A working folder with one provider, which is found on disk and never downloaded."""

    def __init__(self, clouddns, provider, configuration):
        self.program = require_program("tofu", "opentofu")
        plugins = TOOLS / "conda" / "plugins"
        source = f"registry.terraform.io/hashicorp/{provider}"
        if not (plugins / source).exists():
            missing(f"terraform-provider-{provider} is missing: run tests/install-tools.sh")
        self.clouddns = clouddns
        required = {"terraform": {"required_providers": {provider: {"source": source}}}}
        (clouddns.folder / "main.tf.json").write_text(json.dumps(required | configuration))
        self("init", f"-plugin-dir={plugins}")

    def __call__(self, *args, status=0):
        done = subprocess.run(
            [self.program, *args],
            cwd=self.clouddns.folder,
            env=self.clouddns.environment | {"TF_INPUT": "0", "CHECKPOINT_DISABLE": "1"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def generate(self, spec, document, *args, **options):
        (self.clouddns.folder / "input.json").write_text(json.dumps(document))
        flags = ["-f", "input.json", "--provider", spec, "--owner", "me", "--save", "dns.tf"]
        self.clouddns("terraform", *flags, *args, **options)
        self("fmt", "-check", "-diff")
        return (self.clouddns.folder / "dns.tf").read_text()


def test_aws(clouddns, moto, moto_url):
    route53, ec2 = moto("route53"), moto("ec2")
    old, spare = (ec2.create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"] for _ in range(2))
    route53.create_hosted_zone(Name="example.com", CallerReference="public")
    route53.create_hosted_zone(
        Name="shared.example",
        CallerReference="private",
        VPC={"VPCRegion": "us-east-1", "VPCId": old},
        HostedZoneConfig={"Comment": "theirs", "PrivateZone": True},
    )
    skipped = ("credentials_validation", "metadata_api_check", "requesting_account_id")
    provider = {f"skip_{what}": True for what in skipped} | {
        "region": "us-east-1",
        "endpoints": dict.fromkeys(("route53", "ec2", "sts", "iam"), moto_url),
    }
    resources = {"aws_vpc": {"main": {"cidr_block": "10.0.0.0/16"}}, "aws_eip": {"api": {}}}
    tofu = Tofu(clouddns, "aws", {"provider": {"aws": provider}, "resource": resources})
    main = {"terraform": "aws_vpc.main.id"}
    routings = {
        "weighted": {"weight": 0},
        "latency": {"region": "eu-west-1"},
        "failover": {"failover": "SECONDARY"},
        "geo": {"country": "US", "subdivision": "WA"},
        "multi": {"multivalue": True},
    }
    document = {
        "zones": [
            {"name": "corp.example", "private": True, "networks": [main]},
            {
                "name": "shared.example",
                "private": True,
                "networks": [old, f"us-east-1/{spare}", main],
            },
        ],
        "endpoints": [
            {"name": "api.corp.example", "targets": [{"terraform": "aws_eip.api.public_ip"}]},
            {"name": "db.shared.example", "targets": ["10.1.0.1"]},
            want("www", BALANCER),
            want("@", TEXT, LONG, "é", type="TXT"),
            want("@", "10 mail.example.com", type="MX"),
            want("@", '0 issue "ca.example"', type="CAA"),
            want("*", "other.example"),
            *ENDPOINTS,
            PRINTER,
            *(want(n, "192.0.2.1", set_id=f"${{{n}}}", routing=r) for n, r in routings.items()),
        ],
    }
    first = tofu.generate("route53", document)
    tofu("apply", "-auto-approve", "-parallelism=30")
    assert tofu.generate("route53", document) == first
    assert tofu.generate("route53", document, "--state", "-", stdin=tofu("state", "list")) == first
    tofu("plan", "-detailed-exitcode")

    zones = {zone["Name"]: zone["Id"] for zone in route53.list_hosted_zones()["HostedZones"]}
    (made,) = (vpc["VPCId"] for vpc in route53.get_hosted_zone(Id=zones["corp.example."])["VPCs"])
    attached = route53.get_hosted_zone(Id=zones["shared.example."])["VPCs"]
    assert sorted(vpc["VPCId"] for vpc in attached) == sorted([old, spare, made])
    inside = route53.list_resource_record_sets(HostedZoneId=zones["corp.example."])
    (address,) = (s["ResourceRecords"] for s in inside["ResourceRecordSets"] if s["Type"] == "A")
    assert address == [{"Value": ec2.describe_addresses()["Addresses"][0]["PublicIp"]}]
    exported = clouddns.json("export", "--provider", "route53", "--zone", "example.com")
    texts = [entry["targets"] for entry in exported["endpoints"] if entry["type"] == "TXT"]
    assert texts == [sorted([TEXT, LONG, "é"]), PRINTER["targets"][::-1]]

    # moto does not list geoproximity, so Terraform only checks that against its schema.
    tofu.generate("route53", document | {"endpoints": document["endpoints"] + GEOPROXIMITY})
    tofu("validate")


def test_google(clouddns, google):
    cloud = CloudDns(clouddns, google)
    provider = {"project": google.project, "access_token": "dummy", "region": "europe-west1"}
    resources = {
        "google_compute_network": {"main": {"name": "main"}},
        "google_compute_address": {"api": {"name": "api"}},
    }
    variables = {"host": {"default": "other.example"}}
    configuration = {"provider": {"google": provider}, "resource": resources, "variable": variables}
    tofu = Tofu(clouddns, "google", configuration)
    networks = [{"terraform": "google_compute_network.main.id"}, "second"]
    document = {
        "zones": [
            {"name": "corp.example", "private": True, "networks": networks},
            {"name": "1st.example"},
        ],
        "endpoints": [
            {
                "name": "api.corp.example",
                "targets": [{"terraform": "google_compute_address.api.address"}],
            },
            want("www", {"terraform": "var.host"}, type="CNAME"),
            want("@", TEXT, LONG, type="TXT"),
            want("@", "10 mail.example.com", type="MX"),
            *(want("w", f"192.0.2.{n}", set_id=f"s{n}", routing={"weight": n}) for n in (0, 1)),
            want("g", "192.0.2.1", set_id="eu", routing={"location": "europe-west1"}),
            *ENDPOINTS,
            PRINTER,
        ],
    }
    assert tofu.generate(cloud.spec, document).count('resource "google_dns_record_set"') == 16
    tofu("validate")


def test_an_incomplete_output_fails_the_plan(route53, clouddns):
    """It needs no provider."""
    flags = route53.flags([want("a..b", "192.0.2.1")])
    clouddns("terraform", *flags, "--save", "dns.tf", status=3)
    tofu = require_program("tofu", "opentofu")
    options = {"cwd": clouddns.folder, "env": clouddns.environment, "capture_output": True}
    subprocess.run([tofu, "fmt", "-check"], check=True, timeout=60, **options)
    done = subprocess.run([tofu, "plan"], text=True, timeout=60, **options)
    assert done.returncode == 1 and "This file lacks an endpoint" in done.stderr
