"""A class of costs that the author defines."""

import sgaproof as sga

S = sga.Setting("0 < mu < L")
f = S.cost("f", smooth="L", at_least="f_low")
S.assume(S.for_all("y", "norm(grad(f)(y))**2 >= 2*mu*(f(y) - f_low)"))
S.update(S.process("x"), "x(k) - grad(f)(x(k))/L")
descent = S.smoothness(f, "x(k + 1)", "x(k)")
S.prove("f(x(k + 1)) - f_low <= (1 - mu/L)*(f(x(k)) - f_low)", descent, "theorem")
