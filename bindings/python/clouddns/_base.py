"""The base of the exceptions."""

from typing import Any, ClassVar

from ._enums import Status
from ._native import ffi, lib


class Error(Exception):
    """A call failed. There is a subclass for each status.

    A callback raises one of the subclasses to answer with that status.
    """

    status: ClassVar[Status] = Status.CALLBACK

    partial: Any = None
    """The plan or the steps with their results, if the call failed after writing began."""

    @property
    def retryable(self) -> bool:
        """Whether the same call may work later."""
        probe = ffi.new("clouddns_error **")
        lib.clouddns_error_set(probe, self.status, b"")
        return lib.clouddns_error_retryable(ffi.gc(probe[0], lib.clouddns_error_free))
