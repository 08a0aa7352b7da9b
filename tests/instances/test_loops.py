"""An inner loop in an example: its stages, its draws, and what is known at each."""

from fractions import Fraction as F

import pytest

import sgaproof as sga
from sgaproof import one_of
from sgaproof.cli import main

WALK = """
import sgaproof as sga
S = sga.Setting()
t, z = S.loop("t", length="m"), S.process("z", sga.REAL)
x = S.process("x", sga.REAL, over=t, initial="z(k)/2")
s = S.noise("s", sort=sga.REAL, variance=1, over=t)
S.update(x, "x(k, t) + s(k, t)")
S.pick("u", t)
S.update(z, "x(k, u(k))")
I = S.example(m=3, z=0, s=sga.one_of(-1, 1))
S.prove("E[x(k, t + 1) | inner] == x(k, t)", label="fair")
"""


def run():
    exec(WALK, names := {})
    return names["I"]


@pytest.fixture(scope="module")
def walk():
    return run()


def test_each_stage_has_its_own_draw(walk):
    assert all(finding._always for finding in walk.hypotheses)
    assert walk.value("E[x(0, m)**2]") == 3
    assert walk.value("E[z(k)**2]", at=2) == 1 + F(1, 4)
    assert walk.limit("E[z(k)**2]") == F(4, 3)


def test_a_stage_knows_the_earlier_draws_and_no_others(walk):
    assert walk.check("E[x(k, m) | inner] == x(k, t)", at=1)
    for claim in ("E[x(k, m) | inner] == x(k, t + 1)", "E[x(k, m) | inner] == x(k, 0)"):
        assert walk.check(claim, at=1).status == "violated"


def test_a_claim_is_checked_at_every_stage(walk):
    assert walk.check("E[x(0, t)**2] <= 2")
    assert walk.check("E[x(0, t)**2] <= 1").sides == "2 > 1"


def test_a_hypothesis_that_fails_at_the_last_stage_is_found(walk):
    loud = walk.but(s=one_of("-if(t == 2, 2, 1)", "if(t == 2, 2, 1)"))
    assert [finding.status for finding in loud.hypotheses if not finding] == ["violated"]


def test_a_loop_that_is_too_long_is_refused(walk):
    with pytest.raises(sga.InputError, match="an example writes out at most 200"):
        walk.but(m=1000)


@pytest.mark.long
def test_workers_run_a_loop_each():
    S = sga.Setting()
    i, t, z = S.members("i", size="n"), S.loop("t", length="m"), S.process("z")
    x, _ = S.process("x", over=(t, i), initial="z(k)"), S.noise("s", variance=1, over=(t, i))
    S.update(x, "x(k, t, i) + s(k, t, i)")
    S.update(z, "mean(x(k, m, i) for i)")
    assert S.prove("E[x(k, t + 1, i) | inner] == x(k, t, i)").status == "proved"
    for shared, variance in ((False, 1), (True, 2)):
        example = S.example(n=2, m=2, z=0, s=one_of(-1, 1, shared=shared))
        assert all(finding._always for finding in example.hypotheses)
        assert example.value("E[norm(z(1))**2]") == variance


@pytest.mark.long
def test_a_loop_is_simulated_searched_for_and_saved(walk, tmp_path):
    simulated = sga.simulate(walk.watching("z(k)**2"), runs=5000, steps=2).m2[-1]
    assert simulated == pytest.approx(5 / 4, rel=0.1)
    S = run().setting
    S._book.examples.clear()
    assert S.results["fair"].status == "proved"
    file, saved = tmp_path / "proof.py", str(tmp_path / "proof.json")
    file.write_text(WALK)
    for arguments in (["check", str(file), "--save", saved], ["recheck", saved]):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(arguments)
