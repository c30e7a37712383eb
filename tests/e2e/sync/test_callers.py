"""Threads that share one sync object."""

from clouds import Route53
from load import add_latency, call_from_threads


def test_100_callers_share_a_few_writes(cloud):
    add_latency(cloud.server, 0.4)
    assert call_from_threads(cloud, 100)["done"] == [1] * 100
    assert len(cloud.writes()) <= 5
    assert (len(cloud.zone.lines()), cloud.zone.marker_count()) == (100, 100)


def test_an_unchanged_load_balancer_is_looked_up_once(clouddns, aws):
    cloud = Route53(clouddns, aws)
    aws.network.add_balancer("web")
    call = {"objects": 1, "target": "elb://us-east-1/web"}
    assert call_from_threads(cloud, 1, 1, **call)["done"] == [1]
    aws.requests.clear()
    call_from_threads(cloud, 1, 1, **call)
    once = [request.action for request in aws.requests]
    aws.requests.clear()
    assert call_from_threads(cloud, 1, 20, **call)["done"] == [20]
    assert [request.action for request in aws.requests] == once
    assert "DescribeLoadBalancers" in once
