from .cocoercive import Cocoercive as Cocoercive
from .lipschitz import Lipschitz as Lipschitz
from .lipschitz import finite_moments as finite_moments
from .monotone import Monotone as Monotone
