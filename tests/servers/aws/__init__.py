"""AWS on loopback: Route 53, both load balancer APIs, EC2, STS and the credential services.

It keeps the rules that moto skips. See `Aws` for its request log and fault hooks.
"""

from ..loopback import Reply
from .records import RecordSet, Zone
from .server import Aws
from .wire import Bucket, Refusal

__all__ = ["Aws", "Bucket", "RecordSet", "Refusal", "Reply", "Zone"]
