"""What each name is: its sort, whether it is random, and which letter is the time."""

import random
import re

import pytest
from papers.notation.said import statement, vocabulary

from sgaproof import COST, INT, OPERATOR, REAL, VECTOR
from sgaproof.errors import InputError
from sgaproof.papers.notation import infer

SGD = r"!x_{k+1}  =  x_k - \gamma_k g_k", r"\mathbb{E}_k[g_k]  =  \nabla f(x_k)"


def random_names(*texts):
    return {name for name, symbol in vocabulary(*texts).symbols.items() if symbol.random}


@pytest.mark.parametrize(
    ("texts", "name", "sort"),
    [
        ([r"\|a + b\|  \le  1"], "b", VECTOR),
        ([r"x_{k+1}  =  x_k - \gamma g_k"], "g_k", (INT, VECTOR)),
        ([r"a  =  b", r"b  =  \nabla f(c)"], "a", VECTOR),
        ([r"\langle W x, y \rangle  =  0"], "W", OPERATOR),
        ([r"\langle W x, y \rangle  =  0", "W  >  0"], "W", REAL),
        ([r"A_k y_k + a_k z_k  =  x_k", r"A_{k+1}  =  A_k + a_k"], "A_k", (INT, REAL)),
        (["@smooth|J|L"], "J", COST),
        ([r"F(u)  =  0", "@monotone|F"], "F", (VECTOR, VECTOR)),
        ([r"\sum_{m=1}^M a_m  \le  m"], "m", REAL),
        ([r"\sum_{m=1}^M a_m  \le  m"], "M", INT),
        ([r"a^t  \le  a"], "t", REAL),
        ([r"(t + 1) \bmod H  =  0"], "H", INT),
        ([r"\phi(t)  \le  t \phi(1)"], "t", REAL),
        ([r"L_p  \le  p + L_i"], "p", REAL),
        ([r"x^+  =  x - t G_t(x)"], "t", REAL),
    ],
)
def test_the_sort_of_a_name(texts, name, sort):
    assert vocabulary(*texts).symbol(name).sort == sort


@pytest.mark.parametrize(
    "names",
    [
        ("a_*", "a^*"),
        (r"\phi", r"\varphi"),
        ("L", r"\mathcal{L}"),
        ("m", r"\mathbf{m}"),
        ("x_k", "x^k"),
        (r"\eta", r"\eta_k"),
        (r"\mathcal{F}", r"\mathscr{F}"),
    ],
)
def test_names_that_look_different_are_different(names):
    one, other = (
        vocabulary(f"|{names[0]}|  =  |{names[1]}|")
        .read(statement(f"|{names[0]}|  =  |{names[1]}|"))
        .term.args
    )
    assert one is not other


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (SGD[:1], set()),
        (SGD, {"x", "g"}),
        ([*SGD, r"!\gamma_k  =  1/\|g_k\|"], {"x", "g", "gamma"}),
        ([*SGD, r"!r_k  =  \|x_k - x^*\|", r"!R_k  =  \mathbb{E} r_k"], {"x", "g", "r"}),
        ([r"\mathbb{E}\|a + X\|^2  =  \|a\|^2 + \mathbb{E}\|X\|^2"], {"X"}),
        ([*SGD, r"\gamma_k  \le  1/\|g_k\|"], {"x", "g", "gamma"}),
        ([*SGD, r"!R  =  \|x_0\|", r"!a  =  \|g_0\|", r"!b  =  \|x_1\|"], {"x", "g", "a", "b"}),
        ([r"!x_{k+1}  =  x_k - \gamma \nabla f(x_k)", r"\mathbb{E} f(x_k)  \le  1"], {"x"}),
        ([r"!x_{k+1}  =  x_k - \gamma R(x_k)", r"\mathbb{E} \|x_k\|  \le  1"], {"x", "R"}),
        ([r"\mathbb{E}[\epsilon^2]  \le  \sigma^2"], {"epsilon"}),
        ([*SGD, r"!b_{k+1}^2  =  b_k^2 + \|g_k\|^2"], {"x", "g", "b"}),
        ([r"\mathbb{E}[f(x_k) \mathbb{1}_{A}]  =  0"], {"x", "ones_bb_A"}),
        ([r"\mathbb{E}_W \|W x_k\|  \le  1"], {"x", "W"}),
        ([r"\mathbb{E}[X]  =  0", r"\mathbb{E}[X Y]  =  0"], {"X", "Y"}),
        ([r"\mathbb{E}\langle u, v \rangle  =  0"], {"u", "v"}),
        ([r"\mathbb{E}_k V_{k+1}  \le  (1 - a_k) V_k"], {"V"}),
        ([r"\mathbb{E}[g(x_k) \mid x_k]  =  \nabla f(x_k)"], {"g", "x"}),
        ([r"\mathbb{E}[s_k(x_k) \mid x_k]  =  0", r"\|s_k(x_k)\|  \le  1"], {"s", "x"}),
        ([r"\mathbb{E}[\nabla f_i(u)]  =  \nabla f(u)"], {"i_k"}),
        ([r"\mathbb{E}\|\mathcal{Q}(u)\|^2  \le  \omega \|u\|^2"], {"Q_cal"}),
    ],
)
def test_what_is_random(texts, expected):
    assert random_names(*texts) == expected


@pytest.mark.parametrize(
    ("texts", "time", "first"),
    [
        ([r"w_{t+1}  =  w_t", r"f(w_1)  \le  \sum_{k=0}^K a_k"], "t", 1),
        ([r"f(x^{s+1})  \le  f(x^0) + \sum_{j=0}^{s} \|x^{j+1}\|"], "s", 0),
        ([r"x^s_{t+1}  =  x^s_t", r"y^{s+1}  =  x^s_m"], "t", None),
        ([r"x_{n+1}  =  x_n", "@index|n|1"], "n", 1),
    ],
)
def test_the_time_and_its_start(texts, time, first):
    V = vocabulary(*texts)
    assert (V.index.name, V.first) == (time, first)


def test_members_come_after_the_time():
    V = vocabulary(r"y_m^{k+1}  =  \frac1M \sum_{m=1}^M y_m^k")
    assert V.symbol("y_m^k").indices == ("time", "member")
    assert V.members == {V.term("m"): V.term("M")}


def test_k_may_count_the_clients():
    V = vocabulary(r"w_{t+1}  =  \sum_{k=1}^N p_k w_{t+1}^k", r"w_{t+1}^k  =  w_t")
    assert (V.symbol("p_k").indices, V.symbol("w_t^k").indices) == (("member",), ("time", "member"))
    assert V.members == {V.term("k"): V.term("N")}
    assert not vocabulary(r"a_{t+1}  =  a_t + \sum_{k=1}^N a_k").members


def test_a_formula_at_odds_with_the_others_spoils_only_itself():
    texts = r"x_k  \le  1", r"\nabla f(x_k)  =  0", r"\|x_k\|  \le  1", r"a  \oplus  b"
    statements = [*map(statement, texts)]
    V = infer(statements)
    assert str(V.read(statements[2]).term) == "norm(x(k)) <= 1"
    with pytest.raises(InputError, match="elsewhere x is a vector"):
        V.read(statements[0])


def test_an_entry_of_a_vector_is_another_symbol_and_an_opaque_one():
    V = vocabulary(r"\nabla f(x_k)  =  x_k", r"\|x_k\|  \le  1", entries := r"x_i  \ge  0")
    [entry] = V.read(statement(entries)).term.variables - {V.term("i")}
    assert entry.sort == (INT, REAL) and V.symbols[entry.name].opaque


@pytest.mark.parametrize(
    ("square", "sort"), [("g_t^2", VECTOR), (r"g_t \odot g_t", VECTOR), (r"\|g_t\|^2", REAL)]
)
def test_a_step_size_for_each_entry_is_no_number(square, sort):
    step = r"!x_{t+1}  =  x_t - g_t/(\sqrt{v_t} + \epsilon)"
    V = vocabulary(
        step, r"\sqrt{v_t}  =  u", rf"!v_t  =  v_{{t-1}} + {square}", r"g_t  =  \nabla f(x_t)"
    )
    assert V.symbol("v_t").sort == (INT, sort)
    symbols = [V.symbols[x.name] for x in V.read(statement(step)).term.variables]
    assert any(symbol.opaque for symbol in symbols) == (sort == VECTOR)


def test_norms_and_a_gradient_outvote_a_square():
    squares = r"!w_{t+1}  =  w_t - g_t/\sqrt{v_t}", r"!v_t  =  v_{t-1} + g_t^2"
    V = vocabulary(*squares, r"!g_t  =  \nabla f(w_t)", r"\|g_t\|  \le  1", r"\|g_t\|  \le  2")
    assert {V.symbol(name).sort for name in ("g_t", "v_t", "w_t")} == {(INT, VECTOR)}


def test_what_may_mean_more_than_was_read_is_opaque():
    V = vocabulary(r"\operatorname{clip}(x_k) + \nabla f(x_k)  =  e A x_k", r"\rho(\mu, L)  \le  e")
    assert {name for name, x in V.symbols.items() if x.opaque} == {"clip", "A", "rho", "e"}


def test_the_rest_of_a_paper_breaks_ties_and_no_more():
    rest = [r"\|a\|  \le  \|b\|", r"\|x_k\|  \le  \|x\|"]
    V = vocabulary("a  =  c", "b  >  0", r"\|x\|  =  1", elsewhere=rest)
    assert [V.symbol(name).sort for name in "abc"] == [VECTOR, REAL, VECTOR]
    assert V.symbol("x").name == vocabulary(*rest).symbol("x").name == "x_"


def test_the_names_in_what_cannot_be_read():
    V = vocabulary(*SGD)
    assert {x.name for x in V.names(r"g_k \oplus \mathbf{x} \approx \gamma")} == {"g", "gamma", "k"}


def test_a_damaged_formula_gives_a_term_or_an_input_error():
    from papers.notation.test_typeset_formulas import QUANTITIES

    draw, outcomes = random.Random(0), set()
    pieces = [re.findall(r"\\[A-Za-z]+|\\.|\S", latex) for latex in QUANTITIES]
    for _ in range(150):
        left = [*draw.choice(pieces)]
        left[draw.randrange(len(left))] = draw.choice(draw.choice(pieces))
        said = statement(" ".join(left) + "  =  a")
        try:
            outcomes.add(infer([said]).read(said).term.sort)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"formula", "refused"}
