"""Two rows of a display could be one chain.

Reported as: ambiguous
"""

import sgaproof as sga

S = sga.Setting(r"\begin{aligned} & a \le 1 \\ & -a \le 1 \end{aligned}")
S.prove("a <= 1/2", label="theorem")
