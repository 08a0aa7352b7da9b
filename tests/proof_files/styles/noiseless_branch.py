"""The noise is openly set to 0."""

from proof_files.sgd import rate, sgd

rate(sgd("0 < gamma <= 1/L").assuming("sigma == 0"))
