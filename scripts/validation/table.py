"""The validation cases of configs/validation.toml."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


def entry_at(summary: Any, path: str) -> Any:
    """A number indexes a list. A null or a word stands for all its entries."""
    for step in path.split("."):
        if isinstance(summary, (list, dict)):
            summary = summary[int(step)] if isinstance(summary, list) else summary[step]
    return summary


def overrides_of(values: dict[str, Any]) -> list[str]:
    return [word for key, value in values.items() for word in ("--set", f"{key}={json.dumps(value)}")]


@dataclass
class Check:
    quantity: str
    path: str
    reference: float
    relative: float = 0
    absolute: float = 0
    factor: float = 1
    uncertainty: float | None = None

    def result(self, summary: Any) -> float:
        return self.factor * float(entry_at(summary, self.path))

    def error(self, summary: Any) -> float:
        """Relative or absolute, as the tolerance is."""
        return abs(self.result(summary) - self.reference) / (abs(self.reference) if self.relative else 1)

    def passes(self, summary: Any) -> bool:
        return self.error(summary) <= (self.relative or self.absolute)


@dataclass
class Case:
    name: str
    title: str
    section: str
    file: str
    source: str
    checks: list[Check]
    set: dict[str, Any] = field(default_factory=dict)
    picture: str = ""
    is_large: bool = False
    is_exact: bool = True
    uncertainty: float = 0

    @property
    def overrides(self) -> list[str]:
        return overrides_of(self.set)


def read_cases() -> list[Case]:
    entries = tomllib.loads((CONFIGS / "validation.toml").read_text(encoding="utf-8"))["case"]
    return [Case(**(entry | {"checks": [Check(**check) for check in entry["checks"]]})) for entry in entries]
