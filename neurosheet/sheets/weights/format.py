"""The words that drawing and reading the sheet must agree on."""

FORMAT_VERSION = 1

VERSION, KIND, UNIT_LENGTH, NETWORKS = "Format version", "Network", "Unit length", "Committee"
SHARPNESS, CHECKSUM = "Sharpness", "Checksum"
RAMP = "ramp"  # in the Type column
INPUTS, OUTPUTS, TRAINED_ON = "Inputs", "Outputs", "Cases trained on"
SIGNAL_HEADERS = (
    "Signal",
    "Centre",
    "Spread",
    "If blank",
    "Lowest seen",
    "Highest seen",
    "Floor",
    "Ceiling",
    "Type",
    "Category",
    "Missing codes",
    "Column",
)
MARGIN = "90% margin"
UNIT = "Unit"  # one more column, in a table whose signals have any
OUTPUT_HEADERS = (*SIGNAL_HEADERS, MARGIN)
SHAPE_HEADERS = ("Missing codes", "Column")  # Formulas are written for what these hold.
LAYERS, SHARE, SIGNALS = "Layers", "Share", "Input signals"
NEURONS, ACTIVATION, FED_BY = "Neurons", "Activation", "Fed by"
NEURON, BIAS, NO_BIAS = "Neuron", "Bias", "none"
RECALL, STORED, PATTERN = "Recall", "Stored patterns", "Pattern"
BY_DISTANCE = "Distance from "  # before the source, under Fed by
TIME_COLUMN, PERIOD, STEPS_AHEAD = "Time column", "Period", "Steps ahead"


def network_heading(number: int) -> str:
    return f"Network {number}"


def source_name(source: int) -> str:
    """Source 0 is the inputs; the others are layers."""
    return f"Layer {source}" if source else INPUTS
