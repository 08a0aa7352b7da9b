"""Families of functions that the classes give as their samples; see `Assumption.samples`."""

SQUARE = "norm(y)**2/2"
BOWL = f"$a*{SQUARE}"
SHIFTED_BOWL = "$a*norm(y - $m*unit1)**2/2 + $n"
HUBER = "$a*if(norm(y) <= 1, norm(y)**2/2, norm(y) - 1/2) + $n"
WELL = "$a*if(norm(y) <= 1, norm(y)**2/2, 1 - (2 - min(norm(y), 2))**2/2) + $n"  # not convex
CONE = "$a*norm(y) + $n"  # not differentiable

CLIP = "max(-1, min(y1, 1))*unit1"
SCALING = "$a*y"
SATURATION = f"$a*{CLIP}"
AFFINE = "$a*y + $m*unit1"
ROTATION = "$a*(y2*unit1 - y1*unit2)"  # of the plane: monotone, and not a gradient
INTERVAL = "max($m - $a, min(y, $m + $a))"  # on a line


def tilted(n: int) -> list[list[str]]:
    """Symmetric matrices in the plane. Those of two different n do not commute."""
    return [[f"$x + {n}*$a", "$a"], ["$a", "$x"]]


def skewed(n: int) -> list[list[str]]:
    """The same, but not symmetric."""
    return [[f"$x + {n}*$a", "$a"], [f"-{n + 1}*$a", "$x"]]
