"""The multilayer perceptron."""

from dataclasses import replace

from neurosheet.core.setting import Settings
from neurosheet.data.dataset import Dataset
from neurosheet.data.holding_out import can_hold_out
from neurosheet.data.settings import SEED
from neurosheet.engine.training import Observer
from neurosheet.kinds import tracing
from neurosheet.kinds.kind import Kind, Plan
from neurosheet.kinds.multilayer import design, given
from neurosheet.kinds.multilayer import settings as s
from neurosheet.kinds.multilayer.auto.search import lets_linear_compete, plan_search
from neurosheet.model.fitted import Fitted
from neurosheet.model.model import Model


def _plan(data: Dataset, settings: Settings, start: Model | None) -> Plan:
    if start is not None:
        return given.plan_from_weights(data, settings, start)
    sizes, output = settings.given(s.HIDDEN_LAYERS), design.output_activation(data, settings)
    loss = design.choose_loss(data, settings, output)
    is_open = sizes is None or (sizes == () and lets_linear_compete(settings, output, loss))
    if is_open and can_hold_out(data):
        fix = "Enter a Learning rate" if sizes == () else "Enter Hidden layers, such as 2"
        tracing.refuse(settings, "follows one network, and auto would try many", fix)
        return plan_search(data, settings)
    return given.plan_from_random(data, settings)


def _one_network(settings: Settings) -> Settings:
    if s.HIDDEN_LAYERS in settings:
        return settings
    return settings.with_values({s.HIDDEN_LAYERS: design.usual_sizes(settings)})


def _variants(settings: Settings) -> dict[str, Settings]:
    """The same layers with each activation in turn. Where there are none, one layer serves."""
    sizes = settings.given(s.HIDDEN_LAYERS) or design.usual_sizes(settings)
    given_output = settings.get(s.ACTIVATIONS, ())[len(sizes) :]
    return {
        str(activation): settings.with_values(
            {s.HIDDEN_LAYERS: sizes, s.ACTIVATIONS: (activation,) * len(sizes) + given_output}
        )
        for activation in settings[s.LEARNING_CURVE]
    }


def linear_rival(data: Dataset, settings: Settings, observer: Observer) -> Fitted:
    """The linear model that any network should beat, whatever the user's settings."""
    plain = Settings({s.HIDDEN_LAYERS: (), SEED: settings[SEED]})
    data = replace(data, validation=None)
    # With too few cases to hold any out, it is trained by steps, and is done in a moment.
    return _plan(data, plain, None).fit(observer if can_hold_out(data) else Observer())


MULTILAYER = Kind(
    s.NAME,
    s.MULTILAYER_SETTINGS,
    _plan,
    clashes=s.clashes,
    one_network=_one_network,
    variants=_variants,
)
