"""SGD, typed in LaTeX."""

import sgaproof as sga

S = sga.Setting(r"0 < \mu \le L", r"0 < \gamma \le \frac{1}{L}", step="gamma")
f = S.cost("f", smooth="L", strongly_convex="mu", minimiser="x_star")
S.gradient_estimate("g", of=f, variance=r"\sigma^2")
S.update(S.process("x"), r"x_k - \gamma g(k, x_k)")
S.sequence("r", r"\|x_k - x_\star\|^2")
facts = [S.convexity(f, "x_star", "x_k"), S.gradient_bound(f, "x_k")]
goal = r"\mathbb{E}[r_{k+1} \mid past] \le (1 - \gamma\mu) r_k + \gamma^2\sigma^2"
S.prove(goal, facts, "theorem")
