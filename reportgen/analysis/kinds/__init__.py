"""The kinds of problem, a file each."""

from reportgen.analysis.kinds.base import Kind
from reportgen.analysis.kinds.binary import Binary
from reportgen.analysis.kinds.nominal import Nominal
from reportgen.analysis.kinds.regression import Regression
from reportgen.analysis.kinds.uplift import Uplift

KINDS: dict[str, type[Kind]] = {"binary": Binary, "nominal": Nominal, "regression": Regression, "uplift": Uplift}
