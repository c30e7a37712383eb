"""Seeded Kubernetes objects and flags, within what DNS can hold and our guards let through."""

import random

from objects import (
    behind,
    dns_endpoint,
    endpoint_slice,
    gateway,
    http_proxy,
    ingress,
    istio_gateway,
    node,
    openshift_route,
    pod,
    route,
    service,
    traefik,
    virtual_service,
)

NAMESPACES = ["shop", "blog"]
OPTIONAL_SOURCES = ["crd", "gateway-httproute", "gateway-grpcroute", "gateway-tcproute", "node"]
OPTIONAL_SOURCES += ["pod", "istio-gateway", "istio-virtualservice", "traefik-proxy"]
OPTIONAL_SOURCES += ["contour-httpproxy", "openshift-route"]

# One of each line may be given.
FLAGS = [
    ["--txt-prefix=own.", "--txt-prefix=%{record_type}-own.", "--txt-suffix=-own"],
    ["--txt-wildcard-replacement=any"],
    ["--txt-owner-id=arn:aws:eks:eu-west-1:1:cluster/one"],
    ["--fqdn-template={{.Name}}-{{.Namespace}}-{{.Kind | toLower}}.t.example.com"],
    ["--combine-fqdn-annotation"],
    ["--publish-internal-services"],
    ["--publish-host-ip"],
    ["--always-publish-not-ready-addresses"],
    ["--expose-internal-ipv6"],
    ["--no-exclude-unschedulable"],
    ["--ignore-ingress-tls-spec", "--ignore-ingress-rules-spec"],
    ["--aws-prefer-cname", "--no-aws-evaluate-target-health"],
    ["--min-ttl=2m"],
    ["--namespace=shop", "--label-filter=tier!=test", "--annotation-filter=my/skip notin (yes)"],
    ["--ingress-class=public", "--service-type-filter=LoadBalancer", "--gateway-name=edge"],
    ["--exclude-target-net=192.0.2.0/29", "--target-net-filter=192.0.2.0/24"],
    ["--nat64-networks=64:ff9b::/96"],
    ["--exclude-record-types=AAAA"],
    ["--aws-zone-type=public", "--aws-zone-type=private"],
    [
        "--domain-filter=example.com",
        "--domain-filter=sub.example.com",
        "--exclude-domains=sub.example.com",
        r"--regex-domain-exclusion=^s\d\.",
    ],
]


class Scenario:
    """The seed fixes the flags, the objects and their names.

    `objects(1)` differs from `objects(0)` in targets and TTLs, and in which objects exist.
    """

    def __init__(self, seed):
        self.seed = seed
        dice = random.Random(seed)
        self.policy = dice.choice(["sync", "sync", "sync", "upsert-only", "create-only"])
        sources = ["service", "ingress", *(s for s in OPTIONAL_SOURCES if dice.random() < 0.5)]
        self.flags = [f"--source={source}" for source in sources]
        self.flags += [dice.choice(line) for line in FLAGS if dice.random() < 0.25]
        if dice.random() < 0.4:
            types = ["A", "AAAA", "CNAME", "SRV", "TXT", "MX"]
            self.flags += [f"--managed-record-types={kind}" for kind in types]
        self.flags.append(f"--policy={self.policy}")

    def objects(self, version):
        self.fixed = random.Random(f"shape {self.seed}")
        self.changing = random.Random(f"{version} {self.seed}")
        suppliers, others = list(self.suppliers()), []
        for i in range(10):
            others.append(self.sharing_a_name(f"o{i}"))
        for i in range(3):
            others += [self.weighted(f"w{i}"), self.records(f"d{i}"), *self.other_kinds(i)]
            others += self.node_port(f"np{i}"), self.cluster_ip(f"ip{i}")
        others += [self.headless(name) for name in ("db", "cache")]
        return suppliers + [item for item in others if self.changing.random() < 0.85]

    def addresses(self):
        ipv4 = [f"192.0.2.{number}" for number in self.changing.sample(range(1, 20), 2)]
        ipv6 = self.changing.choice(["2001:db8::1", "2001:db8::a"])
        return self.changing.choice([ipv4[:1], ipv4[:1], ipv4, [ipv4[0], ipv6], [ipv6]])

    def targets(self, shape=None):
        """Without the right to delete, external-dns cannot change the type of a name."""
        dice = self.changing if self.policy == "sync" else self.fixed
        shape = shape or dice.choice(["address", "address", "alias", "cname"])
        number = self.changing.randrange(3)
        if shape == "address":
            return self.addresses()
        suffix = self.changing.choice(["eu-west-1.elb", "elb.us-east-1"])
        return [f"lb-{number}.{suffix}.amazonaws.com" if shape == "alias" else f"c{number}.x.org"]

    def metadata(self, **annotations):
        ttl = self.changing.choice([None, None, None, "60", "10m", "0", "soon"])
        annotations |= {"ttl": ttl} if ttl else {}
        annotations |= self.fixed.choice([{}] * 8 + [{"my/skip": "yes"}, {"controller": "other"}])
        labels = {"tier": self.fixed.choice(["live", "live", "test"])}
        return {"annotations": annotations, "labels": labels}

    def sharing_a_name(self, name):
        number = self.fixed.randrange(6)
        host = ["s0", "s1", "s2", "s3.sub", "*.s4", "s5"][number]
        shape = ["address", "address", "address", "alias", "cname", None][number]
        targets = self.targets(shape or (None if self.policy == "sync" else "address"))
        more = self.metadata() | {"namespace": self.fixed.choice(NAMESPACES)}
        # With a network filter, external-dns takes the TTL even of a Service that it filters out.
        # Of two objects with one host name as their target, it takes the TTL of either.
        if shape != "address" or any("target-net" in flag for flag in self.flags):
            more["annotations"].pop("ttl", None)
        if self.fixed.random() < 0.5:
            return service(name, *targets, host=host, **more)
        # Which of several merged Ingresses external-dns names in its marker is up to chance.
        if number != 0 and shape in ("address", None):
            host = f"{name}.{host}"
        spec = {
            "ingressClassName": self.fixed.choice(["public", "public", "inside"]),
            "rules": [{"host": f"{'i0' if number == 0 else host}.example.com"}],
            "tls": [{"hosts": [f"tls-{name}.example.com"]}],
        }
        if number == 0:
            more["annotations"].pop("ttl", None)
        return ingress(name, *targets, spec=spec, **more)

    def weighted(self, name):
        weight = str(self.changing.choice([0, 10, 200]))
        notes = {"set-identifier": name, "aws-weight": weight}
        shape = "alias" if self.seed % 2 else "address"
        return service(name, *self.targets(shape), host="weighted", annotations=notes)

    def records(self, name):
        host, number = f"{name}.example.com", self.changing.randrange(3)
        addresses = [f"192.0.2.{number + 10}"]
        alias = [{"name": "alias", "value": "true"}]
        balancer = {"targets": self.targets("alias"), "providerSpecific": alias}
        choices = [
            [{"recordType": "A", "targets": addresses, "recordTTL": 60 * number}],
            [{"recordType": "CNAME", "targets": self.targets("alias")}],
            [{"recordType": "A"} | balancer, {"recordType": "AAAA"} | balancer],
            [{"recordType": "MX", "targets": [f"1{number} mail.example.com"]}],
            [{"recordType": "AAAA", "targets": [f"2001:db8::1{number}"]}],
            [{"recordType": "SRV", "targets": [f"0 5 8{number} a.example.com."]}],
        ]
        if any("nat64" in flag for flag in self.flags):
            del choices[2]  # external-dns takes the target of every AAAA record for an address
        entries = [{"dnsName": host} | entry for entry in self.fixed.choice(choices)]
        return dns_endpoint(name, entries=entries)

    def node_port(self, name):
        policy = self.fixed.choice(["Cluster", "Local"])
        spec = {"type": "NodePort", "externalTrafficPolicy": policy, "selector": {"app": "db"}}
        spec["ports"] = [{"port": 80, "nodePort": 30000 + int(name[-1])}]
        access = self.fixed.choice([{}, {"access": "public"}, {"access": "private"}])
        return service(name, spec=spec, **self.metadata(**access))

    def cluster_ip(self, name):
        spec = self.fixed.choice(
            [
                {"type": "ClusterIP", "clusterIP": f"198.18.0.1{name[-1]}"},
                {"type": "ExternalName", "externalName": self.targets("cname")[0]},
            ]
        )
        internal = {"internal-hostname": f"{name}.inside.example.com"}
        return service(name, spec=spec, **self.metadata(**self.fixed.choice([{}, internal])))

    def headless(self, name):
        spec = {"type": "ClusterIP", "clusterIP": "None", "selector": {"app": "db"}}
        kinds = [{}, {}, {"endpoints-type": "HostIP"}, {"endpoints-type": "NodeExternalIP"}]
        return service(name, spec=spec, **self.metadata(**self.fixed.choice(kinds)))

    def other_kinds(self, i):
        parents = self.fixed.sample(
            [{"name": "edge"}, {"name": "second"}], self.fixed.randint(1, 2)
        )
        kind = self.fixed.choice(["HTTPRoute", "GRPCRoute", "TCPRoute"])
        hosts = [] if kind == "TCPRoute" else [f"r{i}.gw"]
        notes = self.metadata(hostname=f"annotated-r{i}.gw.example.com")
        yield route(f"r{i}", hosts, *parents, kind=kind, **notes)
        yield virtual_service(
            f"v{i}", [f"v{i}.mesh.example.com"], "mesh", "istio", **self.metadata()
        )
        notes = self.metadata(target=",".join(self.targets()))
        notes["annotations"].pop("controller", None)  # Traefik's kinds obey it only since 0.22
        yield traefik(f"t{i}", f"Host(`t{i}.example.com`) && Path(`/`)", **notes)
        yield http_proxy(f"p{i}", *self.targets(), **self.metadata())
        yield openshift_route(f"shift{i}", f"router{self.changing.randrange(2)}", **self.metadata())

    def suppliers(self):
        """These stay, because we keep the records of an object that loses its targets."""
        for i in range(3):
            item = node(f"n{i}.example.com", f"192.0.2.10{i}", f"10.0.0.{i}", unschedulable=i == 2)
            item["status"]["addresses"].append(
                {"type": "InternalIP", "address": f"2001:db8:1::1{i}"}
            )
            yield item
        pods = []
        for i in range(3):
            notes = [{"target": "192.0.2.77"}, {"hostname": f"pod{i}.example.com"}, {}]
            notes.append({"internal-hostname": "pods.example.com"})
            pods.append(
                pod(
                    f"db-{i}",
                    f"192.0.2.{self.changing.randrange(30, 60)}",
                    f"n{i}.example.com",
                    ready=self.fixed.choice(["True", "True", "False"]),
                    spec=self.fixed.choice([{}, {"hostname": f"host{i}"}]),
                    annotations=self.fixed.choice(notes),
                    labels={"app": "db"},
                )
            )
        yield from pods
        for name in "db", "cache":
            states = [
                {"ready": each["status"]["conditions"][0]["status"] == "True"} for each in pods
            ]
            pairs = zip(pods, states, strict=True)
            yield endpoint_slice(name, *(behind(each, conditions=state) for each, state in pairs))
        tcp = {"name": "tcp", "port": 5432, "protocol": "TCP"}
        for name in "edge", "second":
            web = self.fixed.choice([{}, {"hostname": "*.gw.example.com"}])
            notes = self.fixed.choice([{}, {}, {"target": "192.0.2.88"}])
            yield gateway(name, self.addresses()[0], web, tcp, annotations=notes)
        yield service("istio", *self.targets(), host=None, spec={"selector": {"istio": "edge"}})
        yield istio_gateway("istio", "*.mesh.example.com", "shop/istio.example.com")
        yield ingress("apex", "192.0.2.99", spec={"rules": [{"host": "example.com"}]})
        # Before 0.22, external-dns does not find the marker of a TXT record again.
        text = {"recordType": "TXT", "targets": ['"v=1"', '"two" "strings"']}
        yield dns_endpoint("text", entries=[{"dnsName": "text.example.com"} | text])
        yield service("waiting")
        yield service("translated", f"64:ff9b::c000:20{self.changing.randint(1, 3)}")
