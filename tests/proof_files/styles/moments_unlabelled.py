"""What `moments` gives is kept as it is."""

from proof_files.sgd import sgd

S = sgd("gamma > 0")
found = S.moments("x(k) - x_star")
