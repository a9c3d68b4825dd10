"""The estimates of errors in a summary, beside the true errors."""

import math
from dataclasses import dataclass
from typing import Any

from validation.table import Case, Check, entry_at

LEAST_RATIO, MOST_RATIO = 1 / 3, 10
SOLVER_TOLERANCE = 1e-8  # the default; no result is expected to be closer

# The overrides of each mesh. The last is the case as the validation page has it.
LEVELS: dict[str, dict[str, Any]] = {
    "coarse": {"degree": 2, "accuracy": None},
    "refined": {"degree": 2, "accuracy": None, "mesh.refine": 1},
    "own": {},
}


@dataclass
class Comparison:
    quantity: str
    error: float  # from the reference
    doubt: float  # how far the reference may be from the exact answer
    estimate: float | None  # infinite for a result that is called singular

    @property
    def is_measured(self) -> bool:
        """Whether the true error is known to within a third."""
        return self.error > 3 * self.doubt

    @property
    def ratio(self) -> float:
        """The estimate over the true error. If only a range is known for that, it is the ratio nearest to 1."""
        assert self.estimate is not None
        doubt = 0 if self.is_measured else self.doubt
        error = min(max(self.estimate, self.error - doubt), self.error + doubt)
        return self.estimate / error if error > 0 else 1

    @property
    def is_too_small(self) -> bool:
        return self.ratio < LEAST_RATIO

    @property
    def is_too_large(self) -> bool:
        return self.ratio > MOST_RATIO


def doubt_of(case: Case, check: Check) -> float:
    """A reference of five digits or more is taken to be rounded, and a shorter one exact, unless the table says."""
    size = abs(check.reference)
    if size == 0:
        return check.absolute
    digits = len(f"{size:.14e}".split("e")[0].replace(".", "").rstrip("0"))
    rounding = 0.5 * 10.0 ** (math.floor(math.log10(size)) + 1 - digits) if digits >= 5 else 0
    stated = case.uncertainty if check.uncertainty is None else check.uncertainty
    return max(rounding, stated * size, SOLVER_TOLERANCE * size)


def estimate_of(check: Check, summary: Any) -> float | None:
    kind, rest = check.path.split(".", 1)
    error = entry_at(summary, f"{'report_error' if kind == 'report' else 'eigenvalue_errors'}.{rest}")
    if error is None:
        return None
    if error == "singular":
        return math.inf
    if kind == "frequencies":
        error /= 8 * math.pi**2 * entry_at(summary, check.path)
    return abs(check.factor) * float(error)


def compare(case: Case, summary: Any) -> list[Comparison]:
    """One for each check of a report, an eigenvalue or a frequency."""
    return [
        Comparison(
            check.quantity,
            abs(check.result(summary) - check.reference),
            doubt_of(case, check),
            estimate_of(check, summary),
        )
        for check in case.checks
        if check.path.split(".")[0] in ("report", "eigenvalues", "frequencies")
    ]
