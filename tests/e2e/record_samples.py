"""Values of the less common record types, shared by the tests of providers and outputs."""

from clouds import want

SHA1, SHA256 = "ab" * 20, "0f" * 32

# The label, the type, the value as a person types it, and as it is written to a provider.
SAMPLES = [
    (
        "@",
        "HTTPS",
        "1 . IPv6hint=2001:DB8:0::1 alpn=h2,h3",
        '1 . alpn="h2,h3" ipv6hint=2001:db8::1',
    ),
    ("old", "HTTPS", "0 Bücher.example.net", "0 xn--bcher-kva.example.net."),
    (
        "_8443._api",
        "SVCB",
        '2 s.test port="8443" mandatory=port,alpn alpn=h2 no-default-alpn ech=AAX+DQABAA==',
        '2 s.test. mandatory=alpn,port alpn="h2" no-default-alpn port=8443 ech="AAX+DQABAA=="',
    ),
    ("_25._tcp.mx", "TLSA", f"3 1 1 {SHA256[:32].upper()} {SHA256[32:]}", f"3 1 1 {SHA256}"),
    ("host", "SSHFP", f"4 1 {SHA1.upper()}", f"4 1 {SHA1}"),
    ("child", "NS", "ns.example.net", "ns.example.net."),
    ("child", "DS", f"60485 13 2 {SHA256.upper()}", f"60485 13 2 {SHA256}"),
    (
        "sip",
        "NAPTR",
        '10 5 S SIP+D2U "" _sip._udp.example.net',
        '10 5 "S" "SIP+D2U" "" _sip._udp.example.net.',
    ),
    (
        "enum",
        "NAPTR",
        r'1 2 "u" "E2U+sip" "!^\\+1([0-9]*)$!sip:\\1@example.net!i" .',
        r'1 2 "u" "E2U+sip" "!^\\+1([0-9]*)$!sip:\\1@example.net!i" .',
    ),
]
ENDPOINTS = [want(label, typed, type=kind) for label, kind, typed, _ in SAMPLES]
LINES = sorted(f"{label} {kind} 300 {written}" for label, kind, _, written in SAMPLES)

PRINTER = want("printer", {"strings": ["txtvers=1", "", 'note="a b"']}, "plain", type="TXT")
GEOPROXIMITY = [
    want("near", "192.0.2.1", set_id="eu", routing={"proximity_region": "eu-west-1", "bias": -20}),
    want("near", "192.0.2.2", set_id="bue", routing={"local_zone_group": "us-east-1-bue-1"}),
    want("near", "192.0.2.3", set_id="own", routing={"coordinates": "49.2, -123.10", "bias": 5}),
]
