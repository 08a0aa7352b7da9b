from .lipschitz import Lipschitz as Lipschitz
from .lipschitz import finite_moments as finite_moments
from .monotone import Monotone as Monotone
from .monotone import StronglyMonotone as StronglyMonotone
from .projections import Projection as Projection
