"""Google Cloud on loopback: Cloud DNS, Compute Engine, the token services and the metadata server.

See `loopback.Server` for the request log and the fault hooks.
"""

from ..loopback import Reply
from .discovery import ApiError
from .identity import SECRET
from .server import TOKEN, Google

__all__ = ["SECRET", "TOKEN", "ApiError", "Google", "Reply"]
