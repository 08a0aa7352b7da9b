"""What each status means, and what a step may rest on."""

from dataclasses import replace
from threading import Event

import pytest

from sgaproof.errors import InputError
from sgaproof.papers import tactics
from sgaproof.papers.judging import searches, workers
from sgaproof.search import worker

# Nothing is known of phi, so a step on it can be neither proved nor accused.
OPEN = r"""
Let $0 < \gamma \le 1$, and let $\phi$ be the potential of the appendix.
"""
DESCENT = r"""
\begin{assumption}
The function $f$ is $L$-smooth. % smooth
\end{assumption}
Let $L > 0$, and let $\gamma > 0$. The method is
\begin{equation} x_{k+1} = x_k - \gamma \nabla f(x_k). \end{equation} % update
\begin{lemma}\label{descent} % lemma
Let $\gamma \le 1/L$. % short
Then $f(x_{k+1}) \le f(x_k) - \frac{\gamma}{2} \norm{\nabla f(x_k)}^2$. % conclusion
\end{lemma}
\begin{proof}
\begin{align*}
f(x_{k+1}) &\le f(x_k) + \langle \nabla f(x_k), x_{k+1} - x_k \rangle + \frac{L}{2} \norm{x_{k+1} - x_k}^2 \\ % one
&= f(x_k) - \gamma (1 - \frac{L \gamma}{2}) \norm{\nabla f(x_k)}^2 \\ % two
&\le f(x_k) - \frac{\gamma}{2} \norm{\nabla f(x_k)}^2. % three
\end{align*}
\end{proof}
"""  # noqa: E501


def test_a_proof_is_proved_and_says_what_it_used(judged):
    found = judged(DESCENT)
    assert found.statuses == {
        "update": "definition",
        **dict.fromkeys(["one", "two", "three", "lemma"], "proved"),
    }
    assert found.named(found["one"].uses) == {"smooth"}
    assert found.named(found["two"].uses) == {"update"}
    assert found.named(found["three"].uses) == {"short"}
    assert found.named(place for place, _ in found["lemma"].used) == {"smooth", "update", "short"}
    assert found["lemma"].open == []


def test_a_slip_is_suspect_and_open_and_spoils_no_other_step(judged):
    found = judged(DESCENT.replace(r"(1 - \frac{L", r"(1 + \frac{L"))
    assert [found[name].status for name in ("one", "two", "three")] == [
        "proved",
        "suspect",
        "proved",
    ]
    assert found["two"].counterexample
    assert found.named(found["lemma"].open) == {"two"}
    assert not any("two" in found.named(step.uses) for step in found.steps)


def test_under_a_setting_a_slip_is_refuted(judged):
    paper = r"Let $\gamma > 0$. Then \[ 2 \gamma \le \gamma. \] % slip"
    assert judged(paper)["slip"].status == "suspect"
    assert judged(paper, extend=lambda S, paper: None)["slip"].status == "refuted"


def test_an_error_of_the_setting_ends_the_run(judged):
    def extend(S, paper):
        raise InputError("setting.py:3: no such name")

    with pytest.raises(InputError, match="no such name"):
        judged(DESCENT, extend=extend)


def test_what_rests_on_an_open_step_follows_and_lists_it(judged):
    found = judged(
        OPEN
        + r"""\begin{lemma} % lemma
        $\phi \le 1$.
        \end{lemma}\begin{proof}
        \[ \phi \le \gamma^2. \] % open
        \[ \phi \le \gamma. \] % next
        \[ \phi \gamma^2 + \gamma^2 \le \phi \gamma^2 + \gamma. \] % apart
        \end{proof}"""
    )
    assert found["open"].status not in ("proved", "follows", "suspect")
    assert [found[name].status for name in ("next", "apart", "lemma")] == [
        "follows",
        "proved",
        "follows",
    ]
    assert found.named(found["next"].uses) == found.named(found["lemma"].open) == {"open"}


def test_a_theorem_that_was_not_reached_brings_the_gaps_of_its_proof(judged):
    found = judged(
        OPEN
        + r"""\begin{lemma}\label{small} % lemma
        $\phi \le 1$. % conclusion
        \end{lemma}\begin{proof}
        \[ 2 \gamma \le \gamma. \] % slip
        \end{proof}
        By Lemma~\ref{small},
        \[ \phi \le 2. \] % use"""
    )
    assert (found["slip"].status, found["use"].status) == ("suspect", "follows")
    assert found.named(found["use"].uses) == {"conclusion", "slip"}


@pytest.mark.parametrize(("bound", "status"), [("1/2", "conditional"), ("2", "unknown")])
def test_an_open_lemma_serves_only_where_its_assumptions_hold(judged, bound, status):
    found = judged(
        r"""Let $\gamma > 0$, and let $\phi$ be the potential of the appendix.
        \begin{lemma}\label{small} If $\gamma \le 1$, then $\phi \le 1$. \end{lemma}
        \begin{theorem} If $\gamma \le BOUND$, then $\phi \le 3$. \end{theorem}
        \begin{proof} By Lemma~\ref{small},
        \[ \phi \le 2. \] % use
        \end{proof}""".replace("BOUND", bound)
    )
    assert found["use"].status == status


@pytest.mark.parametrize(
    ("reason", "status"), [(r"By Lemma~\ref{late},", "follows"), ("", "unknown")]
)
def test_a_later_lemma_serves_only_if_it_is_cited(judged, reason, status):
    found = judged(
        OPEN
        + r"\begin{theorem} $\phi \le 3$. \end{theorem}\begin{proof}"
        + reason
        + r"""
        \[ \phi \le 2. \] % use
        \end{proof}
        \begin{lemma}\label{late} $\phi \le 1$. \end{lemma}
        \begin{proof} \[ \phi \le \gamma. \] \end{proof}"""
    )
    assert found["use"].status == status


def test_a_remark_in_the_text_that_is_not_proved_is_a_need(judged):
    found = judged(
        OPEN
        + r"""\begin{lemma} $\phi \le 3$. \end{lemma}\begin{proof}
        Note that $\phi \le 1$. Hence
        \[ \phi \le 2. \] % use
        \end{proof}"""
    )
    assert found["use"].status == "conditional"
    assert len(found["use"].needs) == 1


def test_open_steps_that_contradict_each_other_prove_nothing(judged):
    found = judged(
        OPEN
        + r"""Let $\psi$ be its dual. \begin{lemma} $\psi \le 3$. \end{lemma}\begin{proof}
        \[ \phi \le 1, \]
        \[ \phi \ge 2, \]
        \[ \phi \psi \le \phi. \] % anything
        \end{proof}"""
    )
    assert found["anything"].status not in ("proved", "follows")


def test_a_theorem_is_reached_through_a_number_that_its_proof_names(judged):
    found = judged(
        OPEN
        + r"""\begin{lemma} % lemma
        $\phi \le 2 \gamma + 1$. \end{lemma}\begin{proof}
        Let $c := 2 \gamma$. Then
        \[ \phi \le c. \] % open
        \end{proof}"""
    )
    assert found["lemma"].status == "follows"


def test_a_fault_costs_one_step(judged, monkeypatch):
    establish = tactics.establish

    def faulty(S, goal, *facts, **options):
        if goal.op == "eq":
            raise OverflowError("too large")
        return establish(S, goal, *facts, **options)

    monkeypatch.setattr(tactics, "establish", faulty)
    found = judged(DESCENT)
    assert [found[name].status for name in ("one", "two", "three")] == [
        "proved",
        "unknown",
        "proved",
    ]
    assert "too large" in found["two"].message


def test_a_fault_in_the_givens_of_a_theorem_costs_only_its_summary(judged, monkeypatch):
    def faulty(_):
        raise InputError("no such term")

    monkeypatch.setattr("sgaproof.papers.settings.Reading.missed", property(faulty))
    found = judged(r"\begin{lemma} We have \[ a \le a + 1. \] \end{lemma}")
    assert found.steps and "no such term" in found.theorems[0].message


def test_one_line_can_be_judged_alone(judged):
    line = judged(DESCENT)["two"].formula.place.line
    found = judged(DESCENT, only=[f"main.tex:{line}"])
    assert found.statuses == {"two": "proved"}


@pytest.fixture
def in_workers(monkeypatch):
    """The questions that a worker took. This process answers none until it has taken three."""
    taken, begun, run, answer = [], Event(), workers.Workers._run, searches.answer

    def noting(self, parcel, question):
        taken.extend([question] if question else [])
        if len(taken) >= 3:
            begun.set()
        return run(self, parcel, question)

    def waiting(*asked):
        assert worker.cores() == 1 or begun.wait(120)
        return answer(*asked)

    monkeypatch.setattr(workers.Workers, "_run", noting)
    monkeypatch.setattr(searches, "answer", waiting)
    return taken


@pytest.mark.long
def test_two_processes_say_what_one_says(judged, in_workers, monkeypatch):
    paper = DESCENT + DESCENT.replace(r"(1 - \frac{L", r"(1 + \frac{L").replace("1/L", "1/(2L)")
    monkeypatch.setenv("SGAPROOF_CACHE", "")
    alone, told = judged(paper), []
    assert not in_workers
    monkeypatch.setenv("SGAPROOF_JOBS", "2")
    both = judged(paper, progress=lambda *counts: told.append(counts))
    assert len(in_workers) >= 3
    assert [replace(s, formula=0) for s in both.steps] == [
        replace(s, formula=0) for s in alone.steps
    ]
    assert told[-1][0] == told[-1][1] == len(told)


@pytest.mark.long
def test_a_worker_that_dies_costs_one_step_and_only_once(judged, in_workers, monkeypatch):
    real = worker.stream

    def stream(*job, **limits):
        if len(in_workers) == 1:
            raise worker.Stopped("the search process ended unexpectedly")
        return real(*job, **limits)

    monkeypatch.setattr(worker, "stream", stream)
    monkeypatch.setenv("SGAPROOF_JOBS", "2")
    [lost] = (verdict for verdict in judged(DESCENT).values() if verdict.status == "unknown")
    assert "ended unexpectedly" in lost.message
    assert set(judged(DESCENT).statuses.values()) == {"definition", "proved"}


@pytest.mark.long
def test_a_chain_that_recovers_from_a_slip_serves_without_it(judged):
    found = judged(
        OPEN
        + r"""\begin{lemma} $\phi \le 4$. \end{lemma}\begin{proof}\begin{align}
        \phi &\le (1 + \gamma)^2 \\ % open
        &= 1 - 2 \gamma + \gamma^2 \\ % slip
        &= 1 + \gamma (2 + \gamma) \\ % back
        &\le 1 + 3 \gamma. \label{all} % last
        \end{align} By \eqref{all},
        \[ \phi \le 2 + 3 \gamma. \] % use
        \end{proof}"""
    )
    assert [found[name].status for name in ("slip", "back", "use")] == [
        "suspect",
        "suspect",
        "follows",
    ]
    assert found.named(found["use"].uses) <= {"open", "last"}


def test_a_summary_lists_what_was_not_read_and_an_open_lemma_needs_it(judged):
    found = judged(
        r"""Let $\gamma > 0$, and let $\phi$ be the potential of the appendix.
        \begin{lemma}\label{small} % lemma
        Assume that $\gamma \le \odd{\phi}!!$. Then $\gamma \le 1$. \end{lemma}
        \begin{proof} \[ \gamma^2 \le 1. \] \end{proof}
        By Lemma~\ref{small},
        \[ \gamma \le 2. \] % use"""
    )
    assert any(r"\odd" in text and "not read" in text for _, text in found["lemma"].assumptions)
    assert found["use"].status not in ("proved", "follows")


@pytest.mark.long
@pytest.mark.parametrize(
    ("proof", "status", "listed"),
    [
        (r"\[ \phi \le 2. \] % heir", "follows", {"heir"}),
        ("Combine the above.", "conditional", set()),
    ],
)
def test_a_slip_shows_through_a_second_theorem(judged, proof, status, listed):
    found = judged(
        OPEN
        + r"""\begin{lemma}\label{one} $\phi \le 1$. \end{lemma}
        \begin{proof} \[ 2 \gamma \le \gamma. \] \end{proof}
        \begin{lemma}\label{two} $\phi^2 \le 1$. \end{lemma}
        \begin{proof} By Lemma~\ref{one}, PROOF
        \end{proof} By Lemma~\ref{two},
        \[ \phi^2 \le 3. \] % use""".replace("PROOF", proof)
    )
    assert (found["use"].status, found.named(found["use"].uses)) == (status, listed)


@pytest.mark.parametrize(("word", "rests"), [("because", True), ("and hence", False)])
def test_a_step_may_rest_on_a_reason_after_it_but_not_on_its_consequence(judged, word, rests):
    proof = rf"""\begin{{proof}}
\[ 2 \phi(\gamma) \le 2, \] % step
{word} $\phi(\gamma) \le 1$. % after
\end{{proof}}"""
    found = judged(OPEN + proof)
    assert ("after" in found.named(found["step"].uses)) == rests
    assert found["step"].status == ("conditional" if rests else "unknown")


@pytest.mark.parametrize(
    ("more", "status"),
    [
        ("", "proved"),
        (r"Moreover, $\gamma \le \gamma^2$.", "suspect"),
        (r"Moreover, $\phi \le 1$.", "unknown"),
        (r"Assume now $\gamma = 1$; the iterates diverge.", "unread"),
    ],
)
def test_a_theorem_is_no_better_than_the_worst_part_of_its_statement(judged, more, status):
    theorem = rf"\begin{{lemma}} Then $\gamma^2 \le \gamma$. {more} \end{{lemma}} % lemma"
    found = judged(OPEN + theorem + "\n" + r"\begin{proof} \[ \gamma^2 \le \gamma. \] \end{proof}")
    assert found["lemma"].status == status
