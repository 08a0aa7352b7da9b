"""A user's script. It must run under `spawn`, and a type checker must see the real types."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import assert_type

import sgaproof as sga


def status(claim: str) -> str:
    return assert_type(sga.prove(claim, given=["μ > 0"], timeout=30), sga.Verdict).status


if __name__ == "__main__":
    result = assert_type(sga.result("3.47"), sga.Result)
    assert "mean_value" in assert_type(result.cites, list[str])
    assert assert_type(sga.check("a3", symbolic=True), sga.Report).holds
    assert assert_type(sga.Setting("0 < mu < 1").prove("mu**2 < 1"), sga.Result).status == "proved"
    S = sga.Setting()
    S.symbol("u", (sga.INT, sga.REAL))
    unrolled = S.unroll(S.assume("u(k + 1) <= u(k)/2")).at(3)
    assert assert_type(unrolled.setting, sga.Setting) is S

    model = sga.LMS(R_u=1, w_o=1, sigma_v2=0.01)
    alone = assert_type(sga.simulate(model, mu=0.01, runs=5000, steps=20), sga.Run)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert list(pool.map(status, ["μ² > 0", "μ ≥ 1"])) == ["proved", "refuted"]
        shared = sga.simulate(model, mu=0.01, runs=5000, steps=20, executor=pool)
    assert (shared.m2 == alone.m2).all()
