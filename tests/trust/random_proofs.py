"""Apply the kernel's rules at random, and hold every theorem that it accepts against models.

The inputs have the right shape, so that a rule often succeeds, but no side condition is looked
at: that is left to the kernel.
"""

import inspect
from collections import Counter
from fractions import Fraction
from random import Random
from typing import get_args

from trust.models import Model
from trust.random_terms import Terms

from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import blocks, expectation, rules, saved
from sgaproof.kernel import syntax as s
from sgaproof.kernel.certificate import Certificate, Multiple, Summand
from sgaproof.kernel.facts import definition
from sgaproof.kernel.normal import canonical, gap
from sgaproof.kernel.signature import FIELD, FORMULA, INT, LINEAR, OPERATOR, REAL, VECTOR
from sgaproof.kernel.terms import Term, bind, make, open_binder, substitute, subterms
from sgaproof.kernel.theorem import RULES
from sgaproof.semantics.algebraic import Undecided
from sgaproof.semantics.exact import Undefined

STEPS, MODELS, MAX_SIZE = 150, 5, 50
SCHEMAS = [
    name
    for name, rule in RULES.items()
    if rule.__module__ not in (rules.__name__, expectation.__name__)
]


class Unsound(AssertionError):
    pass


class Proof:
    """A growing pool of theorems. `accepted` counts by rule, and `confirmed` those seen to hold."""

    def __init__(self, seed):
        self.seed, self.chance = seed, Random(seed)
        self.choice, self.term = self.chance.choice, Terms(self.chance)
        self.models = [Model(MODELS * seed + n) for n in range(MODELS)]
        self.pool, self.accepted, self.confirmed = [], Counter(), Counter()
        self.use("assume", s.TRUE)

    def grow(self, steps=STEPS, names=None):
        proper = [name for name in RULES if name not in SCHEMAS] + ["certify", "linear"] * 3
        for _ in range(steps):
            name = self.choice(names or (proper if self.flip(0.7) else SCHEMAS))
            try:
                getattr(self, f"_{name}", lambda name=name: self.schema(name))()
            except (Rejected, InputError):
                continue
        return self

    def use(self, name, *inputs):
        theorem = RULES[name](*inputs)
        self.accepted[name] += 1
        self.judge(theorem)
        parts = [part.op for part in subterms(theorem.statement, *theorem.hypotheses)]
        if len(parts) < MAX_SIZE and parts.count("forall") + parts.count("exists") < 3:
            self.pool.append(theorem)
        return theorem

    def judge(self, theorem):
        verdicts = [self.refutes(model, theorem) for model in self.models]
        self.confirmed[theorem.rule] += False in verdicts
        if True in verdicts:
            raise Unsound(f"seed {self.seed}: {theorem.rule} gave {theorem}")
        for part in subterms(theorem.statement):
            if self.models[0].misjudges(part):
                raise Unsound(f"seed {self.seed}: {part} is taken for a constant")

    def refutes(self, model, theorem):
        return model.refutes(theorem)

    def replay(self):
        """What is saved comes back as the same theorems."""
        theorems = {str(n): theorem for n, theorem in enumerate(self.pool)}
        for name, again in saved.load(saved.dump(theorems))[0].items():
            assert again.statement is theorems[name].statement
            assert again.hypotheses == theorems[name].hypotheses

    # Choosing inputs

    def theorem(self, op=None):
        """Mostly a recent one, so that proofs grow deep."""
        found = [t for t in self.pool if op in (None, t.statement.op)] or self.pool
        return self.choice(found[-self.choice([1, 3, 10, 1000]) :])

    def variable_of(self, *formulas):
        found = sorted({x for f in formulas for x in f.variables}, key=lambda x: x.order)
        return self.choice(found) if found else self.term.variable()

    def shown(self, formula):
        """A theorem of the pool that says this, or else the formula as a hypothesis."""
        found = (t for t in self.pool if t.statement is formula)
        return next(found, None) or self.use("assume", formula)

    def schema(self, name):
        inputs = []
        for parameter in inspect.signature(RULES[name]).parameters.values():
            _, sorts, random = get_args(parameter.annotation) or (Term, (REAL, VECTOR), True)
            alike = [x for x in inputs if x.sort in sorts]
            fresh = self.term(self.choice(sorts), self.choice([0, 0, 1]), random or self.flip(0.1))
            inputs.append(self.choice(alike) if alike and self.flip(0.2) else fresh)
        self.use(name, *inputs)

    def flip(self, probability=0.5):
        return self.chance.random() < probability

    # One method for each rule whose inputs must fit together

    def _assume(self):
        formula = self.term(FORMULA, self.choice([1, 1, 2, 3]))
        return self.use("assume", ~formula if self.models[0].holds(~formula) else formula)

    def _certify(self):
        self.choice([self.expansion, self.tautology, self.quotient, *[self.combination] * 2])()

    def expansion(self):
        term = self.term(self.choice([REAL, VECTOR, OPERATOR, FORMULA]), 3)
        same = s.iff if term.sort == FORMULA else s.eq
        self.use("certify", same(term, canonical(term)), Certificate())

    def tautology(self):
        atoms = [self.term(FORMULA, 1) for _ in range(2)]
        atoms += [f for f in subterms(definition(self.term(REAL, 1))) if f.sort == FORMULA]
        sides = [self.term(REAL, 0), self.term(REAL, 0)]
        atoms += [make(op, self.chance.sample(sides, 2)) for op in ("lt", "le", "eq", "ne")]
        cases = [self.choice([f, ~f]) for f in self.chance.sample(atoms, 4)]
        lemmas = ((self.choice(atoms), Certificate()),) if self.flip(0.2) else ()
        self.use("certify", s.implies(cases[0], s.any_of(cases[1:])), Certificate(lemmas))

    def quotient(self):
        top, bottom = self.term(REAL), self.term(REAL)
        guard = make(self.choice(["ne", "lt", "le"]), [0, bottom])
        claim = s.eq(top / bottom * bottom, top)
        certificate = Certificate((), (Summand(Fraction(1), (s.ne(*claim.args),)),))
        self.use("certify", s.implies(guard, claim), certificate)

    def combination(self):
        """Make up a certificate, and claim the inequality that it would add up to."""
        relations = ["lt", "le", "ne", "eq"]
        *facts, equation = (
            make(op, [self.term(REAL, 0), self.term(REAL, 1)])
            for op in [*self.chance.choices(relations[:3], k=2), self.choice(relations[1:])]
        )
        power = make("pow", [self.term(REAL, 1)], self.choice([2, 2, 2, 3]))
        factors = [*facts, power, s.gram(self.term(VECTOR, 0), self.term(VECTOR, 1))]
        summands, by = [], self.term(REAL, 0)
        total = gap(equation) * by if self.flip() else None
        multiples = () if total is None else (Multiple(equation, by),)
        for _ in range(self.choice([1, 1, 2])):
            coefficient = Fraction(self.choice([1, 1, 2, 3, 0, -1]))
            summands.append(
                Summand(coefficient, (*self.chance.sample(factors, self.choice([1, 2])),))
            )
            product = make("number", (), coefficient)
            for f in summands[-1].factors:
                product *= f if f.sort != FORMULA else gap(f) ** (2 if f.op == "ne" else 1)
            total = product if total is None else total + product
        claim, denial = self.choice([(0 < total, total <= 0), (0 <= total, total < 0)])
        given = [f for f in [*facts, equation] if self.flip(0.8)]
        certificate = Certificate((), (*summands, Summand(Fraction(1), (denial,))), multiples)
        self.use("certify", s.implies(*given, claim), certificate)

    def _restate(self):
        one, other = self.theorem(), self.theorem()
        parts = [f for f in subterms(one.statement) if f.sort == FORMULA and not f.loose]
        forms = [s.always(one.statement), one.statement & other.statement, self.choice(parts)]
        self.use("restate", self.choice([*forms, canonical(one.statement)]), one, other)

    def _modus_ponens(self):
        law = self.theorem("implies")
        condition = law.statement.args[0] if law.statement.op == "implies" else s.TRUE
        self.use("modus_ponens", law, self.shown(condition) if self.flip(0.8) else self.theorem())

    def _discharge(self):
        theorem = self.choice([self.theorem, self._assume])()
        theorem = self.use("restate", s.always(theorem.statement), theorem)
        hypotheses = sorted(theorem.hypotheses, key=lambda h: h.order) or [self.term(FORMULA)]
        self.use("discharge", theorem, self.choice(hypotheses))

    def _cut(self):
        fact = self.theorem()
        user = self.use("restate", s.always(fact.statement), self.use("assume", fact.statement))
        self.use("cut", self.choice([user, self.theorem()]), fact, self.theorem())

    def _generalize(self):
        theorem = self.theorem()
        self.use("generalize", theorem, self.variable_of(theorem.statement))

    def _specialize(self):
        law = self.theorem("forall")
        if law.statement.op == "forall":
            self.use("specialize", law, self.term(law.statement.data[0]))

    def existence(self, formula):
        var = self.variable_of(formula)
        return var, bind("exists", var, formula)

    def _witness(self):
        var, existence = self.existence(self.theorem().statement)
        self.use("witness", existence, self.term(var.sort))

    def _obtain(self):
        formula = self.term(FORMULA, 1, random=self.flip(0.2))
        fact = self.use("assume", ~formula if self.models[0].holds(~formula) else formula)
        var, existence = self.existence(fact.statement)
        exists = self.use("modus_ponens", self.use("witness", existence, var), fact)
        name = self.term.variable(var.sort)
        body = self.use("assume", open_binder(existence, name))
        again = self.use("modus_ponens", self.use("witness", existence, name), body)
        self.use("obtain", exists, name, self.choice([body, again, self.theorem()]))

    def replace(self, rule):
        theorem = self.theorem()
        if self.flip(0.3):  # a truth about constants alone
            theorem = self.use("linear", self.term(REAL, 1, random=False), s.TRIVIAL)
        variables = {self.variable_of(theorem.statement): None for _ in range(self.choice([1, 2]))}
        self.use(rule, theorem, *(x for var in variables for x in (var, self.term(var.sort))))

    def _substitute(self):
        self.replace("substitute")

    def _pathwise(self):
        self.replace("pathwise")

    def _induct(self):
        """The base and the step are hypotheses, now and then at the wrong index."""
        k, start = self.term.variable(INT), self.term(INT, 0)
        claim = self.choice([self.term((INT, REAL))(k), k, k]) >= self.term(REAL, 0)
        base = self.shown(substitute(claim, {k: start + self.choice([0, 0, 2])}))
        following = substitute(claim, {k: k + 1})
        if claim.args[1] is k:
            parts = [(claim,), (k + 1 < claim.args[0],), ()]
            proof = Certificate((), tuple(Summand(Fraction(1), part) for part in parts))
            law = self.use("certify", s.implies(claim, following), proof)
            step = self.use("modus_ponens", law, self.use("assume", claim))
        else:
            step = self.shown(following)
        self.use("specialize", self.use("induct", claim, k, start, base, step), self.term(INT, 0))

    def average(self, rule):
        sort, field = self.choice([REAL, *LINEAR]), self.term(FIELD, self.choice([0, 0, 1]))
        while not (term := self.term(sort, self.choice([1, 1, 2]))).random:
            continue
        premises = []
        for part in subterms(term):
            leaf = part.op in ("var", "call") and part.sort in LINEAR and not part.loose
            if leaf and part.random and self.flip(0.9):
                other = self.term(FIELD, 0) if self.flip(0.05) else field
                moment = s.norm(part) ** self.choice([1, 2, 4])
                premises += [s.known(part, other) if self.flip(0.3) else s.finite(moment, other)]
        self.use(rule, term, field, *map(self.shown, premises))

    def _measurable(self):
        self.average("measurable")

    def _integrable(self):
        self.average("integrable")

    def _linear(self):
        self.average("linear")

    def _leibniz(self):
        hole = self.term.variable(self.choice([INT, REAL, REAL, VECTOR]))
        a, b = self.term(hole.sort, 0), self.term(hole.sort, 1)
        self.use("leibniz", hole, self.choice([self.term(FORMULA), self.theorem().statement]), a, b)

    def _members_known(self):
        self.use("members_known", self.term((INT, REAL)), self.term(FIELD, 0))

    def _congruence(self):
        self.use("congruence", self.term((REAL, REAL)), self.term(REAL, 0), self.term(REAL, 0))

    def _equality_means(self):
        sort = self.choice([REAL, VECTOR, OPERATOR])
        self.use("equality_means", self.term.block(sort), self.term.block(sort))

    def _congruent(self):
        sort = self.choice([REAL, OPERATOR])
        A, B, L = self.term.block(sort), self.term.block(sort), self.term.block()
        self.use("congruent", A, B, L, *(blocks.adjoint(L) @ (X @ L) for X in (A, B)))


class Instances(Proof):
    """Axioms and cited theorems, by an evaluator that also decides derivatives and quantifiers."""

    def refutes(self, model, theorem):
        if (verdict := model.refutes(theorem)) is not None or model not in self.models[:2]:
            return verdict
        try:
            return not model.as_space(theorem.statement).holds(theorem.statement)
        except (Undecided, Undefined):
            return None


def _count(proof):
    proof.replay()
    totals = {"theorems": proof.accepted.total(), "theorems seen to hold": proof.confirmed.total()}
    return proof.confirmed + Counter(totals)


def count_proof(seed):
    return _count(Proof(seed).grow())


def count_axioms(seed):
    return _count(Instances(seed).grow(5, SCHEMAS))
