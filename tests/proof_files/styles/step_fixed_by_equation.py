"""The step-size is given by an equation."""

from proof_files.sgd import rate, sgd

rate(sgd("gamma == 1/(2*L)"))
