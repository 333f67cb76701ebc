# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
"""Tests of the standard diagnostics. Put your own program in their place."""

import pytest
from conftest import Fabric

pytestmark = pytest.mark.fabric("-f", "cluster.yaml")


def test_a_pulled_cable_shows_as_down(fabric: Fabric) -> None:
    fabric.ctl("link", "node2-hca1/1", "down")
    assert "State: Down" in fabric.run("ibstat", "mlx5_1", host="node2").stdout


def test_each_host_has_two_active_ports(fabric: Fabric) -> None:
    assert fabric.hosts() == ["node1", "node2", "node3"]
    for host in fabric.hosts():
        assert fabric.run("ibstat", host=host).stdout.count("State: Active") == 2


def test_a_silent_node_fails_a_query(fabric: Fabric) -> None:
    lid = fabric.ctl("get", "node3-hca0", "PortInfo.LID")
    assert fabric.run("smpquery", "nodeinfo", lid).returncode == 0
    fabric.ctl("fault", "node3-hca0", "silent")
    assert fabric.run("smpquery", "-t", "10", "nodeinfo", lid).returncode != 0


def test_congestion_is_reported(fabric: Fabric) -> None:
    assert "PortXmitWait" not in fabric.run("ibqueryerrors").stdout
    fabric.ctl("traffic", "node1", "node3", "300Gb/s")
    fabric.ctl("traffic", "node2", "node3", "300Gb/s")
    assert "PortXmitWait" in fabric.run("ibqueryerrors").stdout


@pytest.mark.fabric("-f", "cluster.yaml", "--sm", "--sm-args", "--priority 9")
def test_opensm_is_master(fabric: Fabric) -> None:
    assert "priority 9 state 3 SMINFO_MASTER" in fabric.run("sminfo").stdout
