"""A theorem says all that its proof rests on, claims no more, and stands alone."""

import copy
import re
import shutil
import subprocess

import pytest
from derivation_files import DERIVATIONS, FILES, run

import sgaproof as sga
from sgaproof.lectures import sections
from sgaproof.proof.engine.filtration import GROWS
from sgaproof.proof.wording.classes import is_enough
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.theorem import Wording, paragraph
from sgaproof.theories.functions import Convex


def flat(result):
    """Its theorem on one line, without the marks that only change fonts and sizes."""
    text = re.sub(
        r"\\(boldsymbol|mathbb|mathcal)\{(\\?\w+)\}",
        r"\2",
        result if isinstance(result, str) else result.theorem(),
    )
    text = re.sub(r"([_^])\{(\w)\}", r"\1\2", re.sub(r"\\[bB]ig[lr]|\\,", "", text))
    return " ".join(text.replace(r"\lVert ", "|").replace(r" \rVert", "|").split())


def body_of(result):
    return paragraph(Wording(alone=True).statement(result))


def sgd():
    S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma")
    f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
    S.gradient_estimate("g", of=f, variance="sigma**2")
    S.update(S.process("x"), "x(k) - gamma*g(k, x(k))")
    S.sequence("r", "norm(x(k) - x_star)**2")
    step = S.prove("E[r(k + 1) | past] <= (1 - gamma*mu)*r(k) + gamma**2*sigma**2")
    return S.unroll(S.average(step))


def test_the_bound_in_the_limit():
    assert flat(sga.result("3.47")) == (
        r"\begin{theorem}\sloppy Let $\nu$, $\delta$, $\mu$, $\beta$ and $\sigma_s$ be real"
        r" numbers, with $0 < \nu \le \delta$. Let $J\colon R^M \to R$ be twice differentiable,"
        r" with $\nu I \preceq \nabla^2 J(x) \preceq \delta I$ for all $x \in R^M$, and let"
        r" $w^o \in R^M$ be a minimiser of $J$. Let $(F_i)$ be a filtration and $(s_i)$ a sequence"
        r" of random vectors in $R^M$. Let the iterates $w_i \in R^M$ be adapted to $(F_i)$, with"
        r" $E|w_{-1}|^2 < \infty$, and satisfy, for all $i \ge 0$,"
        r" \[ w_i = w_{i - 1} - \mu (\nabla J(w_{i - 1}) + s_i). \] Define"
        r" $\tilde{w}_i = w^o - w_i$. Suppose that the noise $s_i$ satisfies, for all $i \ge 0$,"
        r" almost surely, \[ E[s_i \mid F_{i - 1}] = 0, \qquad E[|s_i|^2 \mid F_{i - 1}] \le"
        r" \beta^2 |\tilde{w}_{i - 1}|^2 + \sigma_s^2. \] If"
        r" $0 < \mu < 2 \nu/(\beta^2 + \delta^2)$, then \[ \limsup_{i\to\infty} E|\tilde{w}_i|^2"
        r" \le \frac{\mu \sigma_s^2}{2 \nu - \mu (\beta^2 + \delta^2)}. \] \end{theorem}"
    )


def test_a_users_theorem_names_its_classes_and_defines_each_name_once():
    text = flat(sgd())
    assert r"Let $f\colon R^M \to R$ be $L$-smooth and $\mu$-strongly convex" in text
    assert r"for all $k \ge 0$ and all $F_k$-measurable random vectors $y$, almost surely" in text
    assert r"be adapted to $(F_k)$, with $x_0$ deterministic" in text
    assert r"Define $r_k = |x_k - x^{\star}|^2$. If $0 < \gamma \le 1/L$, then, for all" in text


def without(result, hypothesis):
    kept = [h for h in result.hypotheses if h is not hypothesis]
    twin = copy.copy(result)
    object.__setattr__(twin, "__class__", type("Less", (type(result),), {"hypotheses": kept}))
    return twin


def goes_without_saying(result, hypothesis):
    """The hypotheses whose loss may leave the words as they are, since other words imply them."""
    S, body = result._setting, hypothesis
    while body.op in ("forall", "implies"):
        body = body.args[-1]
    definitions = [fact.statement for _, fact in S._definitions.values()]
    owners = (a for a in result.assumptions if hypothesis in a.formulas)
    classes = (a for a in owners if is_enough(a) or not a.subject.random)
    return (
        hypothesis in (GROWS, S.index >= 0, *definitions)
        or any(
            len(a.formulas) > 1 and vars(type(a)).get("_stated_by") != "formulas" for a in classes
        )
        or body.op in ("finite", "differentiable")
        or str(hypothesis).endswith(("x(k - 1) is known given past(k)", "mu(k) > 0"))
    )


def assert_each_hypothesis_counts(result):
    whole = body_of(result)
    for hypothesis in result.hypotheses:
        if not goes_without_saying(result, hypothesis):
            assert body_of(without(result, hypothesis)) != whole, (result.label, hypothesis)


def test_the_loss_of_a_hypothesis_changes_the_words():
    for result in sgd(), sga.result("3.47"):
        assert_each_hypothesis_counts(result)


@pytest.mark.parametrize("lost", range(8))
def test_a_theorem_that_lost_a_hypothesis_is_refused(lost, monkeypatch):
    sentences = Hypotheses.sentences

    def forgetful(self, facts, later=()):
        needed = [fact for fact in facts if fact.formula.op != "finite" or not fact.bound]
        return sentences(self, [fact for fact in facts if fact is not needed[lost]], later)

    monkeypatch.setattr(Hypotheses, "sentences", forgetful)
    with pytest.raises(RuntimeError, match="leaves out its hypothesis"):
        sga.result("3.47").theorem()


def test_a_class_of_ones_own_shows_its_formulas_whatever_its_sentence_says():
    class Steep(Convex):
        def hypotheses(self, S):
            return [*super().hypotheses(S), S.for_all("y", "norm(y) <= f(y)")]

    class Growth(sga.Assumption):
        sentence = "{f} grows by 100% & more, as |y|^2 does."

        def __init__(self, f):
            self.f = f

        def hypotheses(self, S):
            yield S.for_all("y", "norm(y)**2 <= f(y)")

    for kind, goal, said in [
        (Steep, "norm(a) <= f(a)", r"convex, in the sense that $|x| \le f(x)$ for all $x \in R^M$"),
        (
            Growth,
            "0 <= f(a)",
            r"100\% \& more, as $|y|^2$ does, in the sense that $|x|^2 \le f(x)$",
        ),
    ]:
        S = sga.Setting()
        S.assume(kind(S.cost("f")))
        S.vector("a")
        assert said in flat(body_of(S.prove(goal)))


def test_a_subgradient_is_not_called_a_gradient():
    for subgradients, said in (True, r"convex (with subgradients $\nabla f$)"), (False, "differe"):
        S = sga.Setting()
        f = S.cost("f", convex=True, subgradients=subgradients)
        assert f"be {said}" in flat(S.convexity(f, S.vector("a"), S.vector("b")))


def test_a_minimiser_beside_a_projection_is_called_unconstrained():
    S = sga.Setting()
    S.cost("f", minimiser="x_star"), S.projection("P"), S.vector("a")
    assert "be an unconstrained minimiser of $f$" in flat(S.prove("f(x_star) <= f(P(a))"))
    assert "be a minimiser of $f$" in flat(S.prove("f(x_star) <= f(a)"))


def test_what_is_not_proved_is_no_theorem():
    S = sga.Setting("a > 0")
    admitted = S.prove("b >= 0", S.admit("b >= 1"))
    vacuous = S.assuming("exp(a) < a").prove("exp(a) < 2*a")
    S.define("rho", "1 - a", "rate")
    for result, *said in [
        (admitted, "Claim, not proved", r"without proof, that \[ b \ge 1. \]"),
        (vacuous, "Claim, not proved", "no instance of the hypotheses was found"),
        (S.assume("a < 3"), "Assumption", "$a < 3$"),
        (S.results["rate"], "Definition", r"define $\rho = 1 - a$"),
        (sga.result("3.5"), "Assumption", "w_i = w_{i - 1}"),
    ]:
        text = flat(result)
        assert "{theorem}" not in text and all(words in text for words in said), text


def test_a_derived_constant_comes_with_the_theorem_that_it_is_for():
    text = flat(sga.result("alpha"))
    assert r"Define $\alpha = 1 - 2 \mu \nu + \mu^2 (\beta^2 + \delta^2)$" in text
    assert r"\le \alpha |\tilde{w}_{i - 1}|^2 + \mu^2 \sigma_s^2" in text


@pytest.mark.parametrize(
    ("given", "claim", "said"),
    [
        ("k >= 2", "2*k <= k**2", r"for all integers $k \ge 2$,"),
        ("u(k) > 1", "u(k) > 0", r"for all $k \ge 0$ with $u_k > 1$,"),
        ("x(k) > 1", "x(k) > 0", r"with $x_k > 1$ almost surely, almost surely,"),
        ("a > 0", "x(k) > 1 implies x(k) > 0", r"almost surely, \[ x_k > 1 \implies x_k > 0. \]"),
        ("a > 0", "a > 1 implies a < a**2", r"If $a > 1$, then"),
        ("a > 0", "(a > 1 implies a > 0) and (a < 1 implies a < 2)", r"(b)] If $a < 1$, then"),
        ("a > 0", "for all t: t > 1 implies a < a*t", r"for all real numbers $t > 1$,"),
    ],
)
def test_quantifiers_and_conditions_keep_their_reach(given, claim, said):
    S = sga.Setting()
    S.process("x", sga.REAL), S.symbol("u", (sga.INT, sga.REAL))
    result = S.case(given).prove(claim)
    assert said in flat(result), flat(result)


def test_an_algorithm_that_draws_nothing_is_not_called_random():
    S = sga.Setting("L > 0", "0 < eta <= 1/L", step="eta")
    S.cost("f", smooth="L")
    S.update(S.process("x"), "x(k) - eta*grad(f)(x(k))")
    text = flat(S.prove("f(x(k + 1)) <= f(x(k))"))
    assert "Let $(x_k)$ be a sequence of vectors" in text and "surely" not in text
    S.draw("u")
    assert "almost surely" in flat(S.prove("0 <= norm(x(k) + u(k))"))


def test_a_recurrence_has_a_sentence_of_its_own_and_a_sum_is_written_out():
    S = sga.Setting()
    S.symbol("u", (sga.INT, sga.REAL)), S.symbol("c", (sga.INT, sga.REAL))
    S.assume(S.integer("N") >= 1)
    total = S.telescope(S.assume("u(k + 1) <= u(k) - c(k)"), stop=S.N)
    S.define("A", "sum(c(k) for 0 <= k <= N - 1)")
    text = flat(S.prove("A <= u(0) - u(N)", total))
    assert r"Suppose that $u_{k + 1} \le u_k - c_k$ for all $k \ge 0$. Then \[ \sum" in text


def test_a_matrix_between_zero_and_the_identity():
    S = sga.Setting()
    S.matrix("A"), S.assume("0*I <= A <= 1*I"), S.vector("x")
    assert r"$0 \preceq A \preceq I$" in flat(S.prove("dot(x, A@x) <= norm(x)**2"))


def test_a_trace_of_the_identity_is_the_dimension():
    S = sga.Setting("0 < a <= b")
    S.matrix("A", spectrum=("a", "b"))
    assert r"\le b M. \]" in flat(S.prove("trace(A) <= b*trace(I)"))


def test_a_symbol_for_the_dimension_sizes_the_matrices():
    S = sga.Setting("0 < a <= b")
    S.matrix("A", spectrum=("a", "b")), S.matrix("B")
    size, same = S.assume("n == trace(I)"), S.assume("2*A == B")
    text = flat(S.prove("trace(B) <= 2*b*n", [size, same]))
    assert "Let $n$ be the dimension" in text and r"R^{n \times n}" in text
    assert "et $B = 2 A$" in text and "M" not in text


def test_a_bound_variable_is_neither_declared_nor_set_as_another_symbol():
    S = sga.Setting(notation={"t": r"\hat{t}"})
    S.symbol("u", (sga.REAL, sga.REAL))
    assert r"\hat" not in flat(S.assume("for all s: u(s) > 0"))
    text = flat(sga.result("recall2-big-O"))
    assert r"Let $a\colon R \to R$ be a function. This means that there are real numbers" in text


@pytest.mark.long
@pytest.mark.parametrize(
    ("label", "said"),
    [
        ("3.114-remark", "twice differentiable"),
        ("3.35", r"\beta^2 = 4 c"),
        ("sharper-d-2-attained", r"\liminf_{i\to\infty} E[\tilde{w}_i^4] \ge \frac{3"),
        ("slide30-no-convergence", r"does not converge to $0$ as $i \to \infty$"),
        ("sa-theorem-7", r"If, almost surely, $\sum_t \alpha^{(t)}$ diverges and"),
    ],
)
def test_what_a_theorem_says_just_once(label, said):
    assert flat(sga.result(label)).count(said) == 1


def test_the_dimension_and_bound_variables_take_no_name_that_is_in_use():
    S = sga.Setting("M > 0")
    f, _ = S.cost("f", at_least="M"), S.vector("x")
    S.assume(S.for_all("y", "f(y) <= M + norm(y)"))
    assert r"for all $y \in R^d$" in flat(S.prove(f(S.x) <= S["M + norm(x)"]))


def test_titles_are_escaped_or_refused():
    result = sga.Setting("a > 0").prove("a >= 0")
    result.title = "50% of [it]"
    assert result.theorem().startswith(r"\begin{theorem}[{50\% of {[}it{]}}]")
    assert result.theorem("").startswith(r"\begin{theorem}\sloppy")
    for title, reason in ("定理", "no font"), (3, "a title is text"):
        with pytest.raises(sga.InputError, match=reason):
            result.theorem(title)


@pytest.mark.long
def test_a_complex_lemma_speaks_of_complex_vectors_unless_it_needs_coordinates():
    lemma, real_form = flat(sga.result("3.156")), flat(sga.result("3.153"))
    assert r"iterates $w_i \in C^M$" in lemma and r"\nabla_w^2 J(x)" in lemma and "$P$" not in lemma
    assert "R^{2M}" in real_form and "$P$ and $Q$" in real_form
    assert "$h = 1$ if the data are real" in flat(sga.result("lemma-3.5"))


@pytest.mark.long
def test_a_complex_lemma_for_real_data_reads_as_a_real_one():
    text = flat(sga.result("3.141").where(h=1))
    assert text.startswith(r"\begin{theorem}\sloppy Let the data be real. Let $\nu$")
    assert r"$\nu I \preceq \nabla^2 J(x) \preceq \delta I$ for all $x \in R^M$" in text
    assert not re.search(r"complex|\*}|K\^|C\^", text)


def compiled(theorems, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    preamble = r"\documentclass[12pt]{article}\usepackage{amsmath,amssymb}"
    body = [
        preamble,
        r"\newtheorem{theorem}{Theorem}\begin{document}",
        *theorems,
        r"\end{document}",
    ]
    (folder / "paper.tex").write_text("\n\n".join(body), encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def of_the_lectures():
    return [part.result(label) for part in sections() for label in part.labels]


def of_the_derivations():
    settings = (run(name)["S"] for name, path in FILES.items() if DERIVATIONS in path.parents)
    return [result for S in settings for result in S.results.values()]


@pytest.mark.long
@pytest.mark.parametrize("results", [of_the_lectures, of_the_derivations])
def test_every_result_stands_alone_on_a_plain_page(results, tmp_path):
    theorems = [result.theorem() for result in results()]
    for result, text in zip(results(), theorems, strict=True):
        assert not re.search(r"\\sga|\\(eq)?ref|\bH\d|\(\w\.\d+\)|\*\*|<=|==", text), text
        is_claimed = result._status_of_proof in ("proved", "cited")
        assert text.startswith(r"\begin{theorem}") == is_claimed
        if is_claimed and re.match("lemma-3|theorem|sa-theorem-7$|3.90|3.22$|msd", result.label):
            assert_each_hypothesis_counts(result)
    assert not re.search("Overfull|Warning", log := compiled(theorems, tmp_path)), log
