import pytest
from name_servers import rfc2136


@pytest.fixture(params=["bind", pytest.param("knot", marks=pytest.mark.unsanitized)])
def cloud(request, clouddns):
    """An empty example.com on each real server in turn; see name_servers.Rfc2136."""
    with rfc2136(clouddns, request.getfixturevalue(request.param)) as ready:
        yield ready


@pytest.fixture
def on_bind(clouddns, bind):
    """The same, for what does not depend on the server."""
    with rfc2136(clouddns, bind) as ready:
        yield ready
