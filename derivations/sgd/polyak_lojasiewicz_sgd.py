"""SGD has a linear rate with no convexity, under the Polyak-Lojasiewicz inequality."""

import sgaproof as sga

S = sga.Setting("0 < mu <= L", "0 < gamma <= 1/L", step="gamma", notation={"f_inf": r"f_{\inf}"})
f = S.cost("f", smooth="L", at_least="f_inf")
S.assume(sga.PolyakLojasiewicz(f, "mu"))
g = S.gradient_estimate("g", of=f, variance="sigma**2")
S.update(S.process("x"), "x(k) - gamma*g(k, x(k))", "update")
S.sequence("F", "f(x(k)) - f_inf", "F")

step = S.prove(
    "E[F(k + 1) | past] <= (1 - gamma*mu)*F(k) + L*gamma**2*sigma**2/2", label="one-step"
)
S.unroll(S.average(step), label="theorem")

outer = "if(abs(y) <= 3/2, 1 - (2 - abs(y))**2/2, (abs(y) - 1)**2/2 + 3/4)"
terraced = f"if(abs(y) <= 1, y**2/2, {outer})"  # not convex
noisy = {"g": "grad(f)(y) + s", "s": sga.one_of("-1/2", "1/2"), "sigma": "1/2"}
S.example(L=1, mu="1/7", gamma="1/2", f=terraced, f_inf=0, x=2, steps=4, **noisy)
