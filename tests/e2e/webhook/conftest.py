import pytest
from servers.webhook import HABITS, Webhook
from webhooks import WebhookCloud

SANITIZED = {"reference", "hides-failures"}


@pytest.fixture
def habits():
    return "reference"


@pytest.fixture
def hook(clouddns, habits):
    """The command, and example.com on the strict webhook. Parametrize `habits` for other kinds."""
    with Webhook(habits) as server:
        yield WebhookCloud(clouddns, server)


@pytest.fixture(
    params=[
        pytest.param(name, marks=() if name in SANITIZED else pytest.mark.unsanitized)
        for name in HABITS
    ]
)
def any_hook(clouddns, request):
    with Webhook(request.param) as server:
        yield WebhookCloud(clouddns, server)
