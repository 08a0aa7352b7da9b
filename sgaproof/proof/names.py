"""The symbols of a setting, and the terms that are written in them."""

from __future__ import annotations

from difflib import get_close_matches
from typing import Self

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.kernel.signature import FORMULA, INT, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import E, all_of, implies, known
from sgaproof.kernel.terms import Term, bind, subterms, variable
from sgaproof.proof.boundary import checked_arguments, user_steps
from sgaproof.proof.checks.refusals import refuse_mean_of_constant
from sgaproof.proof.engine.expansion import Expansion
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.state import State, Text


@user_steps
@checked_arguments
class Names(State):
    """The part of a setting that names symbols and reads terms."""

    def __getitem__(self, text: Text) -> Term:
        """Read `text` in this setting's names. A new name is a real parameter.

        >>> S = sga.Setting("mu > 0")
        >>> S["1/mu"] + S.mu
        1/mu + mu
        """
        return read(self, text)

    def __getattr__(self, name: str) -> Term:
        names: dict[str, Term] = vars(self).get("_names", {})
        if name not in names:
            nearest = get_close_matches(name, [*names, *dir(type(self))], 1)
            raise AttributeError(
                f"the setting has no {name}" + "".join(f"; did you mean {n}?" for n in nearest)
            )
        return names[name]

    def _formula(self, text: Text, role: str) -> Term:
        formula = read(self, text, assumed=role == "a hypothesis")
        if formula.sort != FORMULA:
            raise InputError(f"{role} is a formula, such as a comparison; got {formula}")
        refuse_mean_of_constant(formula)
        return formula

    def name(self, name: str, term: Term) -> Term:
        """Let later text call a `term` by a `name`. Unlike `define`, results do not print by it.

        >>> S = sga.Setting()
        >>> rate = S.name("rate", "1 - mu*L")
        >>> S["rate**2"]
        (1 - mu*L)**2
        """
        if self._names.setdefault(name, term) is not term:
            raise InputError(f"the name {name} is taken, by {self._names[name]}")
        return term

    def symbol(self, name: str, sort: Sort = REAL, random: bool = False) -> Term:
        """Declare a symbol `name`, which is `random` or a constant, and assume nothing of it.

        Its `sort` is `sga.REAL`, `INT`, `VECTOR`, `OPERATOR` or `COST`, or a pair for a function.

        >>> S = sga.Setting()
        >>> u = S.symbol("u", (sga.INT, sga.REAL))
        >>> u(S.index + 1)
        u(k + 1)
        """
        return self.name(name, variable(name, sort, random))

    def vector(self, name: str, random: bool = False) -> Term:
        """Declare a vector `name` of the one arbitrary dimension: a constant, unless `random`.

        >>> S = sga.Setting()
        >>> sga.norm(S.vector("a") + S.vector("b"))
        norm(a + b)
        """
        return self.symbol(name, VECTOR, random)

    def integer(self, name: str) -> Term:
        """Declare a constant integer `name`, such as a horizon. Its range must be assumed.

        >>> S = sga.Setting()
        >>> N = S.integer("N")
        >>> S.assuming("N > 0").prove("N >= 1").status
        'proved'
        """
        return self.symbol(name, INT)

    def E(self, term: Text) -> Term:
        """Write the mean of a `term` given the past. In text, `E(term)` is the plain mean.

        >>> S = sga.Setting()
        >>> S.E(S.noise("s")(S.index))
        E[s(k) | past(k)]
        """
        return E(self[term], self.past)

    def for_all(self, names: str, formula: Text, sort: Sort = VECTOR) -> Term:
        """Write a `formula` for all vectors with some `names`, random ones too, or another `sort`.

        A variable beneath an expectation ranges over what is known where that mean is taken.

        >>> S = sga.Setting()
        >>> f = S.cost("f")
        >>> positive = S.assume(S.for_all("x", "f(x) > 0"))
        >>> S.prove(f(S.vector("a")) >= 0).status
        'proved'
        """
        variables = [variable(name, sort, True) for name in names.replace(",", " ").split()]
        body = read(self, formula, variables)
        if body.sort != FORMULA:
            raise InputError(f"expected a formula to hold for all {names}, got {body}")
        averages = [t for t in subterms(body) if t.op in ("expect", "finite")]
        for var in reversed(variables):
            fields = dict.fromkeys(t.args[1] for t in averages if var in t.variables)
            body = implies(all_of(known(var, G) for G in fields), body) if fields else body
            body = bind("forall", var, body)
        return body

    def tidy(self, term: Text, cancel: bool = False) -> Term:
        """Group a `term` by powers of the step-size; with `cancel`, in lowest terms.

        >>> sga.Setting().tidy("(mu*a + mu**2*b)/mu", cancel=True)
        a + mu*b
        """
        return language.tidy(language.cancel(self[term]) if cancel else self[term], self.step)

    def by_order(self, term: Text) -> dict[int, Term]:
        """Give the coefficient of each power of the step-size in a `term` that is a polynomial.

        >>> sga.Setting("mu > 0").by_order("(1 - mu*L)**2")
        {0: 1, 1: -2*L, 2: L**2}
        """
        view = Expansion(by=self.step)
        groups = view.polynomial(self[term]).split(lambda atom: view.restore(atom) is self.step)
        return {len(power): view.term(groups[power]) for power in sorted(groups, key=len)}

    def case(self, formula: Text) -> Self:
        """Start a branch in which a `formula` holds of the present index, and not of every one.

        >>> sga.Setting().case("k >= 2").prove("k**2 >= 2*k")
        proved: 2*k <= k**2, if k >= 2 and k is an integer
        """
        inner = self.branch()
        inner._scope.declare(inner[formula])
        return inner
