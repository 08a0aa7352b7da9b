"""What attains the sharper bounds: a quadratic cost on the line, and noise made of signs."""

from sgaproof import REAL, Setting, Term, eq


def quadratic(*hypotheses: str) -> Setting:
    """A setting with a scalar error x, which starts at a fixed point."""
    S = Setting(*hypotheses, index="i", lag=1, notation={"x": r"\tilde{\boldsymbol{w}}_{#1}"})
    S.process("x", REAL)
    return S


def fair_sign(S: Setting, name: str, order: int = 2) -> Term:
    """A sign that is +1 or -1 with equal chances, whatever the past."""
    sign = S.noise(name, mean=0, moments={order: 1}, sort=REAL)(S.i)
    S.assume(eq(sign**2, 1))
    return sign
