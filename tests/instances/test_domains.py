"""Sets, proximal maps and set-valued operators in an example, and claims outside a domain."""

import pytest

import sgaproof as sga


@pytest.fixture(scope="module")
def half_line():
    S = sga.Setting()
    S.prox("prox", of=S.regulariser("h"))
    S.vector("a")
    return S.example(h="y", dom_h="y >= 0", prox="max(0, y - t)", a=-1)


def test_a_proximal_map_takes_its_step(half_line):
    assert all(finding._always for finding in half_line.hypotheses)
    assert half_line.value("prox(2, -5*a)") == (3,)
    assert not all(half_line.but(prox="max(0, y - 1)").hypotheses)


def test_a_claim_outside_a_domain_is_not_refuted(half_line):
    outside = half_line.check("h(a) >= 0")
    assert outside.status == "unknown" and "a in dom_h" in outside.reason
    assert half_line.check("h(a) <= 0").status == "unknown"
    assert half_line.check("h(-a) <= 0").status == "violated"
    assert half_line.check("h(-a) >= 0")


def test_an_operator_is_a_condition_on_the_point_and_the_value():
    S = sga.Setting()
    S.monotone_operator("A"), S.vector("a")
    cone = S.example(A="y2 == 0 and z1 == 0", a=[0, 1])
    assert all(finding._always for finding in cone.hypotheses)
    assert cone.check("a in A(0*a)") and not cone.check("a in A(a)")
    assert not all(cone.but(A="z == -y").hypotheses)
