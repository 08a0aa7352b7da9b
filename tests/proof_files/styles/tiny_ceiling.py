"""The step-size is far below any that a search would try first."""

from proof_files.sgd import rate, sgd

rate(sgd("L >= 10**6*mu", "0 < gamma <= mu**2/(10**9*L**3)"))
