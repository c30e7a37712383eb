"""Checks the values of the less common record types with dnspython, for both clouds."""

import dns.exception
import dns.rdata

TYPES = ("DS", "HTTPS", "NAPTR", "SSHFP", "SVCB", "TLSA")


def is_valid(kind, value):
    try:
        dns.rdata.from_text("IN", kind, value).to_wire()
    except (dns.exception.DNSException, ValueError):
        return False
    return True
