import pytest

import sgaproof as sga
from sgaproof.kernel.syntax import TRIVIAL, coarser, join
from sgaproof.proof.engine.side_conditions import side_condition

CASES = {
    "known": lambda S: [sga.known(S[t], S.past) for t in ("exp(norm(x(k)))", "norm(s(k))")],
    "cancelled": lambda S: [sga.known(S[f"x(k) + s(k) {op} s(k)"], S.past) for op in "-+"],
    "finite": lambda S: [sga.finite(S[f"norm(x(k) + s(k))**{n}"], S.past) for n in (2, 3)],
    "state": lambda S: [sga.finite(S["x(k)"], G) for G in (S.past, TRIVIAL)],
    "filtration": lambda S: [coarser(S.past, S[f"past(k {op} 1)"]) for op in "+-"],
    "join": lambda S: [
        coarser(*pair) for G in [join(S.past, S["s(k)"])] for pair in ((S.past, G), (G, S.past))
    ],
}


@pytest.mark.parametrize("case", CASES)
def test_the_true_condition_is_proved_and_its_false_twin_is_not(S, scope, case):
    true, false = CASES[case](S)
    assert side_condition(scope, true, []).statement is true
    with pytest.raises(sga.ProofError):
        side_condition(scope, false, [])
