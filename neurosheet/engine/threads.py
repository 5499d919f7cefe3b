"""Matrix products run on one thread.

Sharing small ones out takes longer than doing them, and sharing large ones changes their last
digits, and so the weights, with the number of cores.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

ALL_CORES = "NEUROSHEET_ALL_CORES"
_WORTH_SHARING = 30_000_000  # multiplications in one pass
_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def threads_for(multiplications: int) -> AbstractContextManager[object]:
    """A small job has one thread, even where `repeatable` allows all cores."""
    return nullcontext() if multiplications >= _WORTH_SHARING else one_thread()


@contextmanager
def repeatable() -> Iterator[None]:
    """For a whole training, so that it gives the weights that it would give in a batch."""
    with nullcontext() if os.environ.get(ALL_CORES) == "yes" else one_thread():
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """For products of any size. Their last digits may depend on how many threads share them."""
    before = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    had_scipy = "scipy.linalg" in sys.modules
    os.environ.update(dict.fromkeys(_VARIABLES, "1"))  # for what is loaded or started meanwhile
    try:
        with _pools(had_scipy).limit(limits=1):
            yield
    finally:
        for name in _VARIABLES:
            os.environ.pop(name, None)
        os.environ.update(before)
        if not had_scipy and "scipy.linalg" in sys.modules:
            _give_scipy_its_threads()


def _give_scipy_its_threads() -> None:
    """It was loaded with one. The rest of the user's program should have as many as numpy has."""
    pools = _pools(True)
    pools.limit(limits=max((pool["num_threads"] for pool in pools.info()), default=1))


@cache
def _pools(_has_scipy: bool) -> Any:
    """Finding them is slow, so it is done again only once scipy has brought a pool of its own."""
    return ThreadpoolController().select(user_api="blas")
