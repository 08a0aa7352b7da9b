"""Steps that restate a result give nothing that was not proved, and refuse what they cannot do."""

import pytest

import sgaproof as sga


@pytest.fixture
def S():
    S = sga.Setting("0 < mu < 1", "a == b + 1")
    S.noise("s", variance="sigma**2")
    return S


def test_parts_keep_the_hypotheses_of_the_whole(S):
    T = S.assuming("c > 2")
    whole = T.together(T.prove("c > 1"), T.prove("mu < 2"))
    assert [part.statement for part in T.split(whole)] == [T["c > 1"], T["mu < 2"]]
    with pytest.raises(sga.ProofError):
        S.split(whole)


def test_rewriting_goes_either_way(S):
    equation = S.hypothesis("a == b + 1")
    rewritten = S.rewrite(S.prove("a < a + mu"), equation)
    assert rewritten.statement is sga.substitute(S["a < a + mu"], {S.a: S["b + 1"]})
    assert equation.statement in rewritten.hypotheses
    back = S.rewrite(S.prove("b < b + 1"), equation, backwards=True)
    assert back.statement is S["b < a"]


def test_a_constant_is_evaluated_only_where_it_applies(S):
    fact = S.prove("mu < 1/2 implies mu/(1 - mu) <= 2*mu")
    constant = S.read_off(fact, "2*mu", condition="mu < 1/2")
    assert constant.evaluate(mu="1/4") == 0.5
    with pytest.raises(sga.InputError, match="mu < 1/2"):
        constant.evaluate(mu="3/4")


def test_citing_does_not_hide_a_condition_on_numbers(S):
    S.cite("0 < mu < 1", "A1")
    assert "if 0 < mu < 1" in S.prove("mu**2 < mu").text()


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda S: S.split(S.prove("mu < 2")), "has no parts"),
        (lambda S: S.together(S.prove("mu < 2"), kind="cited"), "got 'cited'"),
        (lambda S: S.together(S.prove("mu < 2"), kind="assumption"), "got 'assumption'"),
        (lambda S: S.together(S.prove("mu < 2"), kind="definition"), "got 'definition'"),
        (lambda S: S.together(S.admit("mu < 0"), kind="definition"), "got 'definition'"),
        (lambda S: S.together(), "at least one"),
        (lambda S: S.rewrite(S.prove("mu < 2"), S.prove("mu < 3")), "expected an equation"),
        (lambda S: S.read_off(S.prove("mu < 2"), "3*mu"), "does not occur"),
        (lambda S: S.hypothesis("mu < 2"), "not a hypothesis"),
        (lambda S: S.hypothesis("E[s(k + 1) | past] == 0"), "not a hypothesis"),
        (lambda S: S.cite(S.prove("mu < 2"), "A1"), "is a conclusion"),
        (lambda S: S.cite("E[s(k) | past] == 0"), "give the label"),
        (lambda S: S.symbol("z", random=True, default=1), "only a parameter"),
        (lambda S: S.add_notation("mu"), "LaTeX of each name"),
    ],
)
def test_bad_input_is_refused(S, step, message):
    with pytest.raises(sga.InputError, match=message):
        step(S)


def test_a_result_that_is_called_cited_still_needs_an_instance(monkeypatch):
    S = sga.Setting()
    J = S.cost("J", hessian=("nu", "delta"))
    monkeypatch.setattr(sga.Setting, "_doubt", lambda *_: "none was found")
    fact = S.mean_value(J, S.vector("a"), S.vector("b"))
    assert S.together(fact, kind="cited").status == "unknown"


def test_a_default_serves_until_a_value_is_given(S):
    S.symbol("eps", default="2*mu")
    bound = S.prove("eps <= eps + mu")
    assert (bound.evaluate(mu="1/2"), bound.evaluate(mu="1/2", eps=2)) == (1.5, 2.5)
