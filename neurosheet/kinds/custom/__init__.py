"""A network that is wired by hand, as with MATLAB's `network` object.

`from_sheet` and `from_python` make a `draft` of what was typed. That is read into a `wiring`, and
checked for `flaws`. With the data, `design` settles it into a `circuit`, which `plan` trains.
"""

from neurosheet.kinds.custom.plan import plan
from neurosheet.kinds.custom.settings import CUSTOM_SETTINGS, NAME
from neurosheet.kinds.custom.view import CustomView
from neurosheet.kinds.kind import Kind

CUSTOM = Kind(NAME, CUSTOM_SETTINGS, plan, CustomView)
