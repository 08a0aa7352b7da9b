"""Small lemmas on bare variables: each is proved once, and then used by substitution."""

from sgaproof.kernel import rules
from sgaproof.kernel.terms import Term
from sgaproof.kernel.theorem import Theorem
from sgaproof.proof.engine.budget import once
from sgaproof.proof.engine.certificates import by_certificate
from sgaproof.proof.engine.logic import conjuncts


@once
def lemma(*formulas: Term) -> Theorem:
    """The last formula follows from the others, by a certificate that is sought once."""
    *conditions, claim = formulas
    facts = [part for c in conditions for part in conjuncts(rules.assume(c))]
    parts = claim.args if claim.op == "and" else [claim]
    return rules.restate(claim, *(by_certificate(part, facts) for part in parts))


def applied(law: Theorem, values: dict[Term, Term], *facts: Theorem) -> Theorem:
    """A lemma at some values, with facts that give its hypotheses."""
    law = rules.substitute(law, *(term for pair in values.items() for term in pair))
    return rules.cut(law, *(rules.restate(h, *facts) for h in law.hypotheses))
