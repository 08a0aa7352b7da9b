"""Earlier runs save time, and never decide a verdict."""

import json
import os

import pytest

from sgaproof.papers import diagnosis, tactics
from sgaproof.papers.judging import evidence, store

PAPER = r"""
Let $0 < \gamma \le 1$, and let $\phi$ be the potential of the appendix.
\begin{lemma} $\gamma^3 \le 1$. \end{lemma}
\begin{proof}
\[ \gamma^2 \le \gamma. \] % true
\[ \gamma \le \gamma^2. \] % false
\[ \phi \le \gamma. \] % open
\end{proof}
"""
STATUSES = {"true": "proved", "false": "suspect", "open": "unknown"}


@pytest.fixture
def searches(monkeypatch):
    """The goals for which a proof or an instance is sought."""
    goals = []
    for module, name in [(tactics, "establish"), (diagnosis, "fails"), (diagnosis, "witness")]:

        def noting(S, goal, *more, search=getattr(module, name), **options):  # noqa: B008
            goals.append(goal)
            return search(S, goal, *more, **options)

        monkeypatch.setattr(module, name, noting)
    return goals


def entries(cache):
    return {path.stem: store.Store()[path.stem] for path in cache.rglob("*.json")}


def test_a_second_run_searches_for_nothing_even_if_lines_have_moved(judged, searches):
    first = judged(PAPER)
    assert first.statuses == STATUSES and searches
    searches.clear()
    second = judged(PAPER.replace(r"\begin{proof}", "\n\n\\begin{proof}"))
    assert second.statuses == STATUSES and not searches
    assert second["false"].counterexample == first["false"].counterexample


def test_a_place_that_a_message_quotes_moves_with_its_line(judged, searches):
    paper = r"""
    Let $\gamma > 0$, and assume that $\gamma \le \odd{\phi}!!$.
    Then \[ \gamma^3 + 7 \le 8 \gamma. \] % step"""
    assert "main.tex:2 " in judged(paper)["step"].message
    searches.clear()
    assert "main.tex:4 " in judged("\n\n" + paper)["step"].message and not searches


CHAIN = r"""
Let $0 < \gamma \le 1$, and let $\phi$ be the potential of the appendix.
\begin{lemma} $\phi \le 4$. \end{lemma}
\begin{proof}\begin{align}
\phi &\le (1 + \gamma)^2 \\
&= 1 + 2 \gamma + \gamma^2 \\
&\le 1 + 3 \gamma \\
&\le 5.
\end{align} Hence \[ \phi \le 2 + 2 \gamma. \]
\end{proof}"""
EDITS = [
    (r"&= 1 + 2 \gamma", r"&= 1 - 2 \gamma"),
    (r"&\le 1 + 3 \gamma", r"&\le 1 + \gamma"),
    (r"\phi &\le (1 + \gamma)^2 \\", r"\phi &\le 2 \gamma \\" + "\n" + r"&\le (1 + \gamma)^2 \\"),
    (r"\phi &\le (1 + \gamma)^2", r"\phi &\le 1 + (1 + \gamma)^2"),
    (r"\gamma \le 1$", r"\gamma \le 2$"),
    (r"\gamma", r"\eta"),
]


@pytest.mark.long
@pytest.mark.parametrize("undone", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_a_recheck_says_what_a_first_check_says(judged, monkeypatch, edit, undone):
    def said(paper):
        found = judged(paper)
        steps = [(step.status, step.needs, step.mend) for step in found.steps]
        return steps, [theorem.status for theorem in found.theorems]

    before, after = (CHAIN, CHAIN.replace(*edit))[:: -1 if undone else 1]
    said(before)
    again = said(after)
    monkeypatch.setenv("SGAPROOF_CACHE", "")
    assert again == said(after)


def test_after_an_edit_only_that_step_is_searched_for(judged, searches):
    judged(PAPER)
    searches.clear()
    assert judged(PAPER.replace(r"\phi \le \gamma.", r"\gamma \le 2."))["open"].status == "proved"
    assert {str(goal) for goal in searches} == {"gamma <= 2"}


@pytest.mark.long
def test_a_proof_does_not_outlive_its_assumption(judged):
    judged(PAPER)
    assert judged(PAPER.replace(r"\gamma \le 1$,", r"\gamma \le 2$,"))["true"].status == "suspect"


def test_another_version_replays_the_proofs_and_tries_the_rest_again(judged, searches, monkeypatch):
    judged(PAPER)
    searches.clear()
    monkeypatch.setattr(evidence, "product", lambda: "another")
    assert judged(PAPER).statuses == STATUSES
    sought = set(map(str, searches))
    assert "phi <= gamma" in sought and "gamma**2 <= gamma" not in sought


@pytest.mark.long
@pytest.mark.parametrize("damage", [b"", b"\xff\x00", b"x\n[{}]", None])
def test_a_damaged_file_is_a_miss(judged, cache, damage):
    judged(PAPER)
    for path in cache.rglob("*.json"):
        path.write_bytes(path.read_bytes()[:-9] if damage is None else damage)
    assert judged(PAPER).statuses == STATUSES


def test_an_answer_to_another_question_is_a_miss(judged, cache, monkeypatch):
    judged(PAPER)
    answers = [entry for some in entries(cache).values() for entry in some]
    evident = [entry for entry in answers if "proof" in entry or "instance" in entry]
    evident += [entry | {"rests": []} for entry in evident]
    monkeypatch.setattr(store.Store, "_read", lambda self, key: json.loads(json.dumps(evident)))
    assert judged(PAPER).statuses == STATUSES
    impossible = PAPER.replace(r"0 < \gamma \le 1$", r"0 < \gamma \le 1$ and $\gamma \ge 2$")
    assert not {"proved", "suspect"} & {*judged(impossible).statuses.values()}


def test_a_status_in_the_store_is_not_believed(judged, monkeypatch):
    words = [{"status": s, "instance": {"status": s}} for s in ("proved", "suspect", "definition")]
    monkeypatch.setattr(store.Store, "_read", lambda self, key: list(words))
    assert judged(PAPER).statuses == STATUSES


def test_a_folder_that_cannot_be_made_is_no_error(judged, cache):
    cache.write_text("a file")
    assert judged(PAPER).statuses == STATUSES


def test_what_has_gone_unused_the_longest_is_removed(cache, monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 25_000)
    kept = store.Store()
    for age, key in enumerate("abcd"):
        kept.add(key, {"text": "x" * 10_000})
        os.utime(kept.folder / f"{key}.json", (age, age))
    assert store.Store()["a"]
    kept.prune()
    assert sorted(path.stem for path in cache.rglob("*.json")) == ["a", "d"]
