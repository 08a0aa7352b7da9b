"""The step-size is given by an equation."""

from papers.sgd import rate, sgd

rate(sgd("gamma == 1/(2*L)"))
