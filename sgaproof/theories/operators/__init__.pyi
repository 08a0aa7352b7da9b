from .cocoercive import Cocoercive as Cocoercive
from .fields import Lipschitz as Lipschitz
from .fields import Monotone as Monotone
from .fields import finite_moments as finite_moments
from .matrices import Symmetric as Symmetric
