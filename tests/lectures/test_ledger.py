"""Every label of the two lectures has a verdict of the right kind."""

import pytest

import sgaproof as sga
from sgaproof.lectures import errata, sections

# Identities, inequalities, means, limits and derived recursions.
CLAIMS = """
assumption-3.1-equivalence 3.164 3.168 slide9-examples 3.28 3.28-remark
3.38-range 3.44 3.46 3.47-remark 3.51 3.53 3.54 3.62 3.71 3.71-cauchy-schwarz 3.72 3.72-young 3.74
3.75 3.77-upper 3.83-remark 3.84 3.85 3.86 3.88 3.103 3.104 3.153-remark sa-lemma-4 3.7-gradient
3.10 3.11 3.18 3.19 exA-gradient 3.41 3.61 3.69 3.102 D-gram D-stack D-hessian D-gradient 3.122
3.124 3.126 3.149 3.150 3.155 3.171-remark sa-decomposition sa-gradient-V sa-descent-form
3.6-normal-equations 3.21 3.24 3.31 3.32 3.33 3.34 exB-quadratic 3.43 3.45 3.50-remark 3.51-jensen
3.52 3.55 3.56 3.59 3.60 exC-quadratic 3.73 3.99 3.100 3.105 3.107 3.120 3.127 3.130 3.133 3.134
3.137 3.138 3.152 3.153 3.159 3.163 sa-lemma-4-1 sa-lemma-4-2 fig3.1-rate limsup-remark
slide49-second lemma-3.1 3.39 3.47 3.52-remark lemma-3.2 3.66 3.67 3.89 3.90 F.52-remark 3.92-remark
3.94 3.95 lemma-3.3 3.108-remark 3.110-remark lemma-3.4 3.111 lemma-3.5 3.143 3.156 lemma-3.6 3.165
3.166 lemma-3.7 lemma-3.8 3.8 3.13 3.16 3.37 3.40 3.42 3.48 3.68 3.76 3.80 3.96 3.98 3.109 3.112
3.121 3.125 3.141 3.144 3.146 3.147 3.148 3.154 3.167 3.169
"""
# A constant that is derived counts as proved.
DEFINITIONS = """
3.1 3.3 3.7 3.9 3.12 3.14 3.15 recall2-big-O recall2-little-o 3.17 3.23 3.25 3.29 3.30 3.38 3.57
3.58 3.64 3.65 3.77 3.78 3.79 3.87 3.101 3.106 3.108 3.113 D-definition recall6-definition 3.115
3.118 3.123 3.129 3.135 3.136 3.139 3.142 3.145 3.151 3.161 3.162 3.171 sa-fixed-point sa-history
sa-quadratic-V
"""
# With the updates that define an algorithm. A step range that is derived counts as proved.
ASSUMPTIONS = """
3.2 assumption-3.1 3.6 assumption-3.2 3.26 3.27 3.36 assumption-3.3 3.49 3.50 3.81 3.82 3.83 F.54
F.50 F.51 3.91 3.92 3.114 3.119 assumption-3.4 3.131 3.132 3.140 assumption-3.5 3.157 3.158
sa-lemma-4-hypotheses sa-theorem-7-1 sa-theorem-7-2 sa-theorem-7-3 3.4 3.5 F.53 F.49 3.93 3.116
3.117 sa-recursion
"""
# What the lectures take from elsewhere.
OUTSIDE = """
recall1-lemma-2.1 lemma-F.6 lemma-F.5a lemma-F.5b F.52 recall-lemma-2.2 recall6-real recall6-complex
recall7-real recall7-complex 3.144-remark sa-theorem-6-1
"""
# False, incomplete or misprinted.
FAULTY = """
slide49-mean 3.97 3.110 3.156-remark 3.160 exA-mean exA-variance 3.170 sa-theorem-6 sa-theorem-6-2
sa-lyapunov-definition sa-theorem-7 3.20 exA-noise exA-filtration 3.70 3.60-example-reference
3.71-term-reference 3.116-reference 3.148-reference 3.153-reference
"""
# Right as meant, and worth a note.
REMARKS = """
slide49-fourth 3.80-stability 3.22 3.63 3.128 3.138-remark lemma-3.1-converges slide31-geometric
slide30-no-convergence recall2-higher-power 3.111-remark 3.170-remark 3.114-remark
lemma-3.6-reference sa-noise sa-lemma-4-contraction 3.35 exB-logistic exC-logistic
sa-lyapunov-informal
"""

ALLOWED = {
    label: statuses
    for labels, statuses in [
        (CLAIMS, {"proved"}),
        (DEFINITIONS, {"definition", "proved"}),
        (ASSUMPTIONS, {"assumption", "proved"}),
        (OUTSIDE, {"cited", "proved"}),
        ("slide9-strong-convexity slide9-lipschitz", {"cited"}),
        (FAULTY, {"erratum"}),
        (REMARKS, {"remark"}),
    ]
    for label in labels.split()
} | {"3.1": {"assumption"}}  # that the minimiser exists is a hypothesis


def test_the_list_is_whole():
    assert len(ALLOWED) == 282


@pytest.mark.parametrize("label", ALLOWED)
def test_verdict(label):
    result = sga.result(label)
    assert result.label == label
    assert result.status in ALLOWED[label]


def test_no_label_is_in_two_sections():
    labels = [label for part in sections() for label in part.labels]
    assert len(labels) == len(set(labels))


@pytest.mark.parametrize(("status", "labels"), [("erratum", FAULTY), ("remark", REMARKS)])
def test_the_errata_and_the_remarks_cover_just_their_labels(status, labels):
    covered = [label for e in errata() if e.status == status for label in e.labels]
    assert sorted(covered) == sorted(labels.split())


def test_little_is_cited():
    results = [sga.result(label) for label in ALLOWED]
    assert sum(result._kind == "cited" for result in results) <= 25
    assert len({name for result in results for name in result.cites}) <= 25


def test_no_proved_result_is_one_of_its_own_hypotheses():
    proved = [result for result in map(sga.result, ALLOWED) if result._kind == "proved"]
    assert [result.label for result in proved if result.statement in result.hypotheses] == []
