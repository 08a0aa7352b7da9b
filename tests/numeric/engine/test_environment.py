"""A damaged cache, a disabled compiler and a process pool each work, or name the cause."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import sgaproof as sga
from sgaproof.errors import InputError

DAMAGE = """
import os
from pathlib import Path
from sgaproof.numeric.engine.compiled import generators, kernels

def loaded_from_the_cache():
    kernel = kernels.Kernel(generators.in_order.python)
    assert kernel.address
    return kernel._code.cache_hits

def flipped(old):
    return old[:900] + bytes(200) + old[1100:]

assert [loaded_from_the_cache(), loaded_from_the_cache()] == [0, 1]
damages = ("*.nb?", lambda old: b""), ("*.nbc", flipped), ("*.nbi", lambda old: old[:40])
for pattern, damage in damages:
    for file in Path(os.environ["NUMBA_CACHE_DIR"]).rglob(pattern):
        file.write_bytes(damage(file.read_bytes()))
    assert [loaded_from_the_cache(), loaded_from_the_cache()] == [0, 1]
"""


def python(script, **variables):
    command, environment = [sys.executable, "-c", script], os.environ | variables
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.long
def test_damaged_cache_files_are_compiled_afresh(tmp_path):
    python(DAMAGE, NUMBA_CACHE_DIR=str(tmp_path))


@pytest.mark.long
def test_the_kernels_compile_though_numba_is_told_not_to(tmp_path):
    script = (
        "import numba; from sgaproof.numeric.engine.compiled import generators\n"
        "print(generators.sign.address > 0, numba.config.DISABLE_JIT)"
    )
    assert python(script, NUMBA_CACHE_DIR=str(tmp_path), NUMBA_DISABLE_JIT="1") == "True 1\n"


def test_a_lambda_on_a_process_pool_is_named():
    model = sga.Update(lambda w, x, mu: w + x, 0, sga.Signs())
    with ProcessPoolExecutor(1) as pool, pytest.raises(InputError, match="top of a module"):
        sga.simulate(model, 0.1, runs=8, steps=8, executor=pool)
