"""What Insights says about a wiring."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurosheet.core.words import listing
from neurosheet.data.dataset import take
from neurosheet.data.encoding import signal_names
from neurosheet.engine.network import Layout, Network
from neurosheet.engine.objective import outputs
from neurosheet.kinds.custom.circuit import GATHERING, Circuit
from neurosheet.kinds.custom.design import circuit_for
from neurosheet.kinds.custom.plan import wiring_of
from neurosheet.kinds.view import View
from neurosheet.model.result import Result
from neurosheet.sheets import style
from neurosheet.sheets.flow import Appendix, Flow, TableColumn
from neurosheet.sheets.weights.format import source_name

_MOST_ROWS, _MOST_NEURONS = 1_000, 50  # of the outputs that have no target
_SPANS = (1, 1, 2, 2, 2)


class CustomView(View):
    def explain(self, flow: Flow, result: Result) -> Appendix:
        data = result.study.data
        circuit = circuit_for(wiring_of(result.settings, data), data, self.model.encoding)
        flow.heading("The wiring")
        flow.text(
            "The layers, in the order in which signals pass them. On Weights, a layer that takes "
            "any input group has a column for every input; those not connected stay at 0.",
            style.NOTE,
        )
        self._layers(flow, circuit)
        names = self.model.encoding.input_names
        for group, signals in zip(circuit.wiring.groups, circuit.signals, strict=True):
            flow.text(f"{group.name}: {listing((names[n] for n in signals), most=20)}.", style.NOTE)
        return lambda: self._other_outputs(flow, circuit, result)

    def _layers(self, flow: Flow, circuit: Circuit) -> None:
        wiring, targets = circuit.wiring, signal_names(self.model.encoding.targets)
        headers = ("Layer", "On Weights", "Fed by", "Goes to", "Frozen")
        flow.spread(headers, [style.HEADER] * len(headers), _SPANS, padding=5)
        for k, number in circuit.numbers.items():
            layer = wiring.layers[k]
            fed_by = [wiring.groups[n].name for n in layer.groups]
            fed_by += [wiring.layers[n].name for n in layer.layers] + ["a bias"] * layer.bias
            goes_to = [other.name for other in wiring.layers if k in other.layers]
            goes_to += [f"the target {targets[n]}" for n in circuit.outputs.get(k, ())]
            goes_to += ["an output with no target"] * (layer.is_output and not layer.has_target)
            what = f"{layer.name}: {circuit.sizes[k]} {circuit.activations[k]}"
            _row(flow, what, number, fed_by, goes_to, _frozen(circuit, k))
        if circuit.is_gathered:
            fed_by = [wiring.layers[k].name for k in circuit.outputs]
            what = f"{GATHERING}, only copied"
            _row(flow, what, len(circuit.layout.layers), fed_by, ["Predictions"], ["all"])

    def _other_outputs(self, flow: Flow, circuit: Circuit, result: Result) -> None:
        """The outputs that have no target. Predictions has no place for them."""
        network, rows = self.model.members[0].network, result.study.place.rows[:_MOST_ROWS]
        for k, layer in enumerate(circuit.wiring.layers):
            if layer.is_output and not layer.has_target:
                cases = take(result.study.data.inputs, slice(_MOST_ROWS))
                signals = self.model.encoding.encode_inputs(cases)
                values = outputs(_up_to(network, circuit.numbers[k]), signals)[0].T[:_MOST_NEURONS]
                flow.heading(f"Outputs of {layer.name}")
                flow.text(f"Of the first network, for up to {_MOST_ROWS:,} rows.", style.NOTE)
                columns = [
                    TableColumn(f"Neuron {n}", own, style.number_like(own))
                    for n, own in enumerate(values, start=1)
                ]
                flow.table([TableColumn("Row", rows + 1, style.ROW_NUMBER), *columns])


def _row(flow: Flow, what: str, number: int, *lists: Sequence[str]) -> None:
    cells = [what, source_name(number), *(listing(each) or "nothing" for each in lists)]
    flow.spread(cells, [style.LONG_TEXT] * len(cells), _SPANS)


def _frozen(circuit: Circuit, k: int) -> list[str]:
    words = []
    for part in circuit.wiring.parts_of(k):
        frozen = circuit.matrices(circuit.frozen, k)[0][:, circuit.columns(part)]
        if frozen.all():
            words.append(circuit.wiring.label(part))
        else:
            elements = (replace(part, element=(r, c)) for r, c in np.argwhere(frozen).tolist())
            words += map(circuit.wiring.label, elements)
    return words


def _up_to(network: Network, number: int) -> Network:
    layout = Layout(network.layout.inputs, network.layout.layers[:number])
    return Network(layout, network.weights[:, : layout.length])
