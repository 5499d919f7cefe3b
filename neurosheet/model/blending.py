"""Combining models by how they did on held-out cases."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from neurosheet.core.arrays import Floats, Mask
from neurosheet.data.encoding import as_probabilities

_SHARPNESSES = [round(2 ** (n / 8), 3) for n in range(-12, 15)]  # from 0.35 to 3.4
_CAUTION = 3  # how strongly shares are held near equal; it counts for less as cases grow
_ABOUT_EQUAL = 0.004  # A model this much worse in mean squared error is as good, if it is smaller.


def choose_shares(answers: Sequence[Floats], truth: Floats, sizes: Sequence[int]) -> Floats:
    """Each model's share of the average. The largest are left out if the rest do about as well."""
    unit = np.ptp(truth) / 2 or 1  # Targets that are not scaled may be of any size.
    misses = np.stack([np.ravel(answer - truth) for answer in answers]) / unit
    # With this matrix, the squared error of any average is shares · products · shares.
    products = misses @ misses.T + 1e-12 * misses.shape[1]
    is_kept = np.ones(len(answers), bool)
    shares = _shares(products, is_kept, len(truth))
    smallest = int(np.argmin(sizes))
    if _is_lead_doubtful(np.square(shares @ misses), np.square(misses[smallest]), len(truth)):
        return np.where(np.arange(len(answers)) == smallest, 1.0, 0.0)
    allowed = (shares @ products @ shares) * (1 + max(_ABOUT_EQUAL, 1 / len(truth)))
    for model in np.argsort(sizes, kind="stable")[::-1]:
        without = is_kept & (np.arange(len(answers)) != model)
        if without.any():
            fewer = _shares(products, without, len(truth))
            # A small model that has a real share costs nothing to keep.
            is_cheap = sizes[model] < np.dot(sizes, without) / 10 and shares[model] > 0.05
            if fewer @ products @ fewer <= allowed and not is_cheap:
                is_kept, shares = without, fewer
    return shares


def best_sharpness(probabilities: Floats, truth: Floats) -> float:
    """The power of the probabilities that fits the truth best; near 1 when cases are few."""

    @cache
    def cost(sharpness: float) -> float:
        of_truth = (as_probabilities(probabilities, sharpness) * truth).sum(axis=1)
        # The 0.001 keeps one mislabelled case from deciding the matter.
        return float(2 * np.log(sharpness) ** 2 - np.log(of_truth + 0.001).sum())

    # The cost falls and then rises, so bisection finds where it turns.
    steps = list(pairwise(_SHARPNESSES))
    return _SHARPNESSES[bisect_left(steps, True, key=lambda step: cost(step[0]) <= cost(step[1]))]


def _is_lead_doubtful(of_average: Floats, of_smallest: Floats, cases: int) -> bool:
    """The average was fitted to these very cases, so a slight lead may be luck, and is not kept."""
    gains = (of_smallest - of_average).reshape(cases, -1).mean(axis=1)
    return bool(gains.mean() < min(1.5 * gains.std() / np.sqrt(cases), 0.02 * of_smallest.mean()))


def _shares(products: Floats, is_kept: Mask, cases: int) -> Floats:
    """Lower (cases / 2) · log(error) + caution · (distance from equal shares), by small steps."""
    own = products[np.ix_(is_kept, is_kept)]
    logs, rate = np.zeros(len(own)), min(0.3, 2 * _CAUTION / cases)
    for _ in range(300):
        weights = np.exp(logs - logs.max())
        weights /= weights.sum()
        with_average = own @ weights
        slope = logs + cases / _CAUTION * with_average / (weights @ with_average)
        step = (rate * (slope - slope @ weights)).clip(-1, 1) / 2
        if step @ step < 1e-14:
            break
        logs -= step
    shares = np.zeros(len(products))
    shares[is_kept] = weights
    return shares
