"""L-BFGS (Liu and Nocedal, 1989), as scipy implements it.

It learns the curvature of the error from how the gradient changed over its last few steps, and
searches along the direction that this suggests. One such step over all cases is an epoch.
"""

from neurosheet.core.arrays import Floats
from neurosheet.engine.training import Method, Run, penalty


def _steps(run: Run) -> None:
    from scipy.optimize import minimize

    w, objective, decay = run.weights, run.objective, run.weight_decay()
    all_cases = next(run.cases.batches(len(run.cases)))
    epochs = run.epochs()

    def error_and_gradient(trial: Floats) -> tuple[float, Floats]:
        # The members are independent, so lowering the sum of their errors lowers each.
        w[:] = trial.reshape(w.shape)
        error = objective.error(run.cases) + penalty(w, decay)
        gradient = objective.gradient(all_cases)
        if decay is not None:
            gradient += decay * w
        return float(error.sum()), gradient.ravel().astype(float)

    def end_epoch(accepted: Floats) -> None:
        w[:] = accepted.reshape(w.shape)
        next(epochs)  # When the loop is done this raises StopIteration, which stops scipy too.

    next(epochs)
    only_our_rules = {"maxiter": 10**9, "maxfun": 10**9, "ftol": 0, "gtol": 1e-12}
    result = minimize(  # type: ignore[call-overload]
        error_and_gradient,
        w.ravel().astype(float),
        jac=True,
        method="L-BFGS-B",
        callback=end_epoch,
        options=only_our_rules,
    )
    w[:] = result.x.reshape(w.shape)


LBFGS = Method("l-bfgs", _steps, uses=frozenset({"weight_decay"}), usual_steps=1_000)
