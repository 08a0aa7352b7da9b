"""Random claims, on which sgaproof must never disagree with z3 or with exact evaluation."""

import json
import random
import re
from collections import Counter

import z3
from search.oracle import AtPoint, Encoding, refutes

from sgaproof import prove, recheck
from sgaproof.errors import InputError
from sgaproof.search.budget import Budget
from sgaproof.search.claims.values import value_to_sympy
from sgaproof.search.worker import Stopped, stream

SECONDS = 1
NUMBERS = ["1", "1", "2", "2", "3", "4", "0.5", "(1/3)", "0"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.scalars = ["x", "y", "z"][: self.pick([1, 2, 2, 3])]
        self.vectors = ["u", "v", "w"][: self.pick([0, 0, 0, 0, 1, 2, 2, 3])]
        self.plain = self.random.random() < 0.35

    def vector(self):
        u, v, c = self.pick(self.vectors), self.pick(self.vectors), self.scalar(0)
        return self.pick([u, u, f"{u} + {v}", f"{u} - {c}*{v}"])

    def scalar(self, depth):
        if depth == 0:
            return self.pick(self.scalars if self.random.random() < 0.7 else NUMBERS)
        if self.vectors and self.random.random() < 0.5:
            u, v = self.vector(), self.vector()
            return self.pick([f"dot({u}, {v})", f"norm({u})**2", f"norm({u})"])
        a, b = self.scalar(depth - 1), self.scalar(self.random.randrange(depth))
        forms = [f"({a} + {b})", f"({a} - {b})", f"({a}*{b})", f"({a})**2", a]
        if not self.plain:
            forms += [f"abs({a})", f"{self.pick(['min', 'max'])}({a}, {b})"]
            forms += [f"({a}/{self.pick([b, f'(1 + ({b})**2)', f'(1 + abs({b}))'])})"]
            forms += [f"sqrt({self.pick([a, f'abs({a})', f'({a})**2 + ({b})**2'])})"]
        return self.pick(forms)

    def comparison(self, depth):
        relation = self.pick(["<", "<=", "<=", ">", ">=", ">=", "==", "!="])
        return f"{self.scalar(depth)} {relation} {self.scalar(self.random.randrange(depth + 1))}"

    def signs(self):
        forms = ["{} > 0", "{} > 0", "{} >= 0", "0 < {} < 1", "0 <= {} <= 1", "{} >= 1", "{} != 0"]
        return [self.pick(forms).format(x) for x in self.scalars if self.random.random() < 0.7]

    def arbitrary(self):
        given = self.signs() + [self.comparison(1) for _ in range(self.pick([0, 1, 1, 2]))]
        joint = self.pick(["", "", "", "", " or ", " and "])
        return given, self.comparison(2) + (joint and joint + self.comparison(1))

    def consequence(self):
        """A sum of hypotheses and squares, which one slip in three makes doubtful."""
        pairs = [(self.scalar(1), self.scalar(self.pick([0, 1]))) for _ in range(self.pick([1, 2]))]
        given = [f"{a} {self.pick(['<', '<=', '<=', '=='])} {b}" for a, b in pairs]
        weights = [self.pick([self.scalar(0), f"({self.scalar(0)})**2", "1", "2"]) for _ in pairs]
        sides = [
            " + ".join(f"{w}*{pair[k]}" for w, pair in zip(weights, pairs, strict=True))
            for k in (0, 1)
        ]
        extra = self.pick(["", f" + ({self.scalar(1)})**2", f" + abs({self.scalar(1)})"])
        return self.signs() + given, self.slip(sides[0], sides[1] + extra)

    def classic(self):
        """A tight inequality at random arguments."""
        a, b, t = self.scalar(1), self.scalar(1), self.pick(self.scalars)
        forms = [
            (f"2*{a}*{b}", f"{t}*({a})**2 + ({b})**2/{t}"),
            (f"abs({a} + {b})", f"abs({a}) + abs({b})"),
            (f"sqrt({a}*{b})", f"({a} + {b})/2"),
            (f"sqrt(({a})**2 + ({b})**2)", f"abs({a}) + abs({b})"),
            (f"min({a}, {b})", f"{t}*{a} + (1 - {t})*{b}"),
            (f"({t}*{a} + (1 - {t})*{b})**2", f"{t}*({a})**2 + (1 - {t})*({b})**2"),
            (f"{a}/({a} + {t})", "1"),
        ]
        if self.vectors:
            u, v = self.vector(), self.vector()
            forms[:4] = [
                (f"dot({u}, {v})", f"norm({u})*norm({v})"),
                (f"dot({u}, {v})**2", f"norm({u})**2*norm({v})**2"),
                (f"norm({u} + {v})", f"norm({u}) + norm({v})"),
                (f"2*dot({u}, {v})", f"{t}*norm({u})**2 + norm({v})**2/{t}"),
            ]
        return self.signs(), self.slip(*self.pick(forms))

    def slip(self, lesser, greater):
        slips = ["{} < {}", "{} == {}", "{} <= 0.999*({})", "{} + 1e-9 <= {}", "{} < {} + 1e-9"]
        return self.pick(["{} <= {}"] * 8 + slips).format(lesser, greater)


def random_claim(seed):
    writer = Writer(seed)
    given, claim = writer.pick([writer.arbitrary, writer.consequence, writer.classic])()
    vectors = [v for v in writer.vectors if re.search(rf"\b{v}\b", " ".join([claim, *given]))]
    return {"id": seed, "claim": claim, "given": given, "vectors": vectors}


def _z3_objects(record, outcome):
    """Yield whether z3 contradicts the outcome; nothing if it cannot tell."""
    encoding = Encoding(record["vectors"])
    given = [encoding.guarded(text) for text in record["given"]]
    claim, claim_defined = encoding.guarded(record["claim"])
    defined = z3.And(claim_defined, *(d for _, d in given))
    held = z3.And([z3.And(h, d) for h, d in given])
    undefined = z3.And(~defined, *(z3.Implies(d, h) for h, d in given))
    question, objection = {
        "proved": (z3.Or(z3.And(held, ~claim), undefined), z3.sat),
        "refuted": (z3.And(held, defined, ~claim), z3.unsat),
        "contradictory": (held, z3.sat),
        "undefined": (undefined, z3.unsat),
    }[outcome]
    solver = encoding.solver(question)
    solver.set(timeout=1000 * SECONDS)
    if (answer := solver.check()) != z3.unknown:
        yield answer == objection


def examine(record):
    """The outcome, and whether z3 confirms it. Any disagreement is an AssertionError."""
    # On a busy machine, each new worker would spend all of `SECONDS` on its imports.
    assert prove("x**2 >= 0", timeout=60)
    try:
        verdict = prove(record["claim"], record["given"], record["vectors"], timeout=SECONDS)
        outcome = verdict.status
    except InputError as error:
        assert re.search("contradict|undefined", str(error)), error
        verdict, outcome = None, "undefined" if "undefined" in str(error) else "contradictory"
    if outcome == "refuted":
        assert refutes(verdict.counterexample, record), verdict
    if outcome == "proved" and verdict.instance is not None:
        at = AtPoint({x.name: value_to_sympy(value) for x, value in verdict.instance.items()})
        assert all(map(at.read, [*record["given"], record["claim"]])), verdict
    if outcome == "proved" and verdict.certificate:
        assert recheck(verdict.certificate.to_json()).statement == verdict.statement
    assert verdict is None or repr(verdict).startswith(outcome)
    if outcome == "unknown":
        return outcome, False
    try:
        objections = list(stream(_z3_objects, record, outcome, allowed=Budget.of(SECONDS + 1)))
    except Stopped:
        objections = []
    assert not any(objections), f"z3 disagrees with: {outcome}"
    return outcome + (f" by {verdict.basis}" if verdict else ""), bool(objections)


def count(seed):
    record = random_claim(seed)
    try:
        outcome, agreed = examine(record)
    except Exception as error:
        error.add_note(json.dumps(record))
        raise
    return Counter([outcome, *[f"{outcome}, and z3 agrees"] * agreed])
