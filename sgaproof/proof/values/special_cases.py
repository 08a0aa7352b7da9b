"""`Result.where`: a result at some values, in a setting whose hypotheses have them too."""

from collections.abc import Mapping
from copy import copy
from difflib import get_close_matches
from numbers import Number
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError, Rejected
from sgaproof.kernel import rules
from sgaproof.kernel.signature import INT, REAL, VECTOR, fits
from sgaproof.kernel.syntax import TRUE, ZERO
from sgaproof.kernel.terms import Term, bind, substitute
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.definedness import defined
from sgaproof.proof.engine.scope import Scope
from sgaproof.proof.evaluation import conditions_of, exact, require
from sgaproof.proof.reading.formulas import read
from sgaproof.proof.state import AUTHORING, Assumed, Record, State
from sgaproof.proof.statements.conditions import model_of
from sgaproof.proof.values.folding import ONE
from sgaproof.proof.values.substitution import Substitution, decided, fails
from sgaproof.search.domains import needs


def special_case(
    result: Record, S: State, given: Mapping[str, Any], label: str, keep: tuple[Term, ...]
) -> Record:
    """The result at some values. It has a setting of its own if its hypotheses change."""
    values = dict(_value(result, S, name, value) for name, value in given.items())
    case = _Case(result, S, values)
    if not case.stays_in_force():
        case.move()
    elif case.touches(result.statement) and not _only_names(result) and result._kind != "cited":
        case.kind = "proved"  # a hypothesis at other values is not assumed here, but inferred
    special = case.conclude(label, keep)
    if result.title and values:
        special.title = f"{result.title}, with {case.stated(*values)}"
    special.fixed = {**result.fixed, **{x.name: str(value) for x, value in values.items()}}
    return special


def _value(result: Record, S: State, name: str, value: Any) -> tuple[Term, Term]:
    """A symbol, and the term that is to replace it."""
    terms = (result.statement, *result.hypotheses)
    symbols = {x.name: x for term in terms for x in term.variables} | S._names
    if (symbol := symbols.get(name)) is None:
        nearest = "".join(f"; did you mean {near}?" for near in get_close_matches(name, symbols, 1))
        hint = '; to set the dimension, use expr.subs("M", ...)' if name == "M" else nearest
        raise InputError(f"this result has no symbol {name}{hint}")
    if symbol.op != "var" or symbol.name != name:
        raise InputError(f"{name} stands for {symbol}; give values to the symbols in that")
    if not isinstance(value, str | Term | Number) and not hasattr(value, "free_symbols"):
        raise InputError(f"{name} takes one number or formula here; `evaluate` takes arrays")
    if hasattr(value, "free_symbols"):
        term = read(S, language.from_sympy(value, S._names))
    else:
        term = exact(name, value) if isinstance(value, Number) else read(S, value)
    if isinstance(symbol.sort, tuple) and symbol.sort[0] == INT and fits(term.sort, symbol.sort[1]):
        term = bind("lambda", S.index, term)  # a sequence, by its value at the index
    elif term is ZERO[REAL] and symbol.sort == VECTOR:
        term = ZERO[VECTOR]
    try:
        substitute(symbol, {symbol: term})
    except Rejected as error:
        raise InputError(str(error)) from None
    return symbol, term


class _Case(Substitution):
    """One result at some values, and the setting `S` in which it is then stated."""

    def __init__(self, result: Record, S: State, values: Mapping[Term, Term]) -> None:
        proved = [result._theorem.statement] if result._theorem else []
        written = [result.statement, result.term, *proved, *result._context]
        super().__init__(S, values, written, result._context)
        self.result, self.S, self.kind, self.names = result, S, result._kind, dict[Term, str]()
        for term, name in result._abbreviations.items():
            moved = S.index in values and S.index in term.variables  # V_k is no name for V(3)
            if not moved and (new := self.term(term)).args:
                self.names[new] = name
                self.folding.names.add(new)

    def stated(self, *terms: Term) -> str:
        """The values of the symbols in some terms."""
        own = (x for x in self.values if any(x in term.variables for term in terms))
        return " and ".join(f"{x} = {self.result.text(self.values[x])}" for x in own)

    def stays_in_force(self) -> bool:
        """Whether the setting still gives the hypotheses, so that a proof can go on in it."""
        result = self.result
        if not any(map(self.touches, result._context)):
            return True
        if _only_names(result) or (result._published and not AUTHORING.get()):
            return False
        used = (h for h in result.hypotheses if h in result._context and self.touches(h))
        return all(self.S._scope.attempt(new) for h in used for new in self.hypothesis(h))

    def move(self) -> None:
        """Go to a copy of the setting that has the values in all its hypotheses and facts."""
        result, S, context = self.result, self.S, set(self.result._context)
        on_numbers = conditions_of(result, with_domain=False)
        require(result, {self.term(h): h for h in on_numbers})
        T = self.S = S.branch()
        old, scope = S._scope, Scope(S.index, T, S._scope.prover)
        T._scope, scope.abbreviations = scope, self.names
        scope.declare(S.index >= 0)
        for new in (new for h in result._context for new in self.hypothesis(h)):
            scope.declare(new, automatic=False)
        for fact in (fact for fact in old.facts if fact.hypotheses <= context):
            scope.keep(self.theorem(fact))
        scope.unfoldings = [self.theorem(f) for f in old.unfoldings if f.hypotheses <= context]
        scope.coins = {x: self.theorem(f) for x, f in old.coins.items() if f.hypotheses <= context}
        scope.later = {x: G for x, G in old.later.items() if not self.touches(x)}

        # A hypothesis that has changed is not that of a declaration or a source, so it is printed,
        # unless only the data type is chosen. So is each that an erratum has added.
        printed = set(result.hypotheses).difference(model_of(result)) if result.erratum else ()
        changed = self.values.keys() - S._halves[-1:]
        quiet = {h for h in context.difference(printed) if changed.isdisjoint(h.variables)}
        T._model = {new for h in T._model & quiet for new in self.hypothesis(h)}
        T._book = S._book.copy(context)
        T._book.citations = {
            new: f"{number} with {self.stated(h)}" if self.touches(h) else number
            for h, number in S._book.citations.items()
            if h in quiet
            for new in self.hypothesis(h)
        }
        updates = T._book.updates.items()
        T._book.updates = {n: self._carried(u) for h, u in updates for n in self.hypothesis(h)}
        T._witnesses = {h: x for h, x in T._witnesses.items() if not self.touches(h)}
        T._names |= {n: self.term(t) for n, t in T._names.items() if t.args and t is not S.past}
        T._defaults, T._definitions = (
            {x: self._carried(value) for x, value in table.items() if x not in self.values}
            for table in (T._defaults, T._definitions)
        )
        if T._halves and self.term(T._halves[-1]) is ONE:  # the data type of real vectors
            T._halves = ()
        in_force = (a for a in S._assumptions if context.issuperset(a.formulas))
        T._assumptions = [self._assumption(assumption) for assumption in in_force]

    def _assumption(self, assumption: Assumed) -> Assumed:
        if not any(map(self.touches, assumption.formulas)):
            return assumption
        twin, formulas = copy(assumption), assumption.formulas
        vars(twin).update(self._carried(vars(assumption)))
        vars(twin)["formulas"] = [new for h in formulas for new in self.hypothesis(h)]
        return twin

    def _carried(self, thing: Any) -> Any:
        """The terms and the assumed results in some data, with the values in them."""
        if isinstance(thing, Term):
            return self.term(thing)
        if isinstance(thing, Record) and (theorem := self.theorem(thing.proof)) is not thing.proof:
            return type(thing)(self.S, theorem.statement, theorem, thing._reason, kind=thing._kind)
        if isinstance(thing, dict):
            return {key: self._carried(value) for key, value in thing.items()}
        return type(thing)(map(self._carried, thing)) if type(thing) in (list, tuple) else thing

    def conclude(self, label: str, keep: tuple[Term, ...]) -> Record:
        result, S = self.result, self.S
        domain = tuple(map(self.term, result._domain))
        value, domain = (None, ()) if any(map(fails, domain)) else (result._value, domain)
        for term in (result.statement, *([] if value is None else [value])):
            for need in needs(term) if self.touches(term) else ():
                if self.touches(need.condition) and fails(self.term(need.condition)):
                    raise InputError(f"{result.text(need.part)} is undefined at these values")
        value = None if value is None else self.term(value)
        if _only_names(result):
            statement, reason = self.term(result.statement), result._reason
            theorem = result._theorem and self.theorem(result._theorem)
        else:
            theorem, reason = self._theorem(), "substituted"
            statement = theorem.statement
        own = theorem and rules.restate(theorem.statement, theorem)
        return type(result)(S, statement, own, reason, label, self.kind, value, domain, keep)

    def _theorem(self) -> Theorem:
        """It is shown to be defined as it stands, where that is inherited; tidying keeps it so."""
        result, scope = self.result, self.S._scope
        admitted = [new for h in result.admitted for new in self.hypothesis(h)]
        theorem = scope.reuse(self.untidy(result.proof), {}, admitted=admitted or None)
        if not self.touches(result.statement):
            return theorem
        if self.kind in ("proved", "cited"):
            theorem = defined(scope, theorem)
        theorem = self.tidy(theorem)
        if (short := decided(theorem.statement)) is TRUE:
            nothing = f"at these values no condition holds in {result.text(result.statement)}"
            raise InputError(f"{nothing}, so it says nothing")
        return self.equivalent(short, theorem) or theorem


def _only_names(result: Record) -> bool:
    """Whether a result defines something, and is not itself the statement of a theorem."""
    return result._theorem is None or result._theorem.statement is not result.statement
