"""What a user's subclass has changed in a paper's network."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Changes:
    """Each mapping gives a method's name its source. All are empty for a model that is no variation."""

    ideas: Mapping[str, str] = field(default_factory=dict)  # the methods that the paper's class offers for overriding
    others: Mapping[str, str] = field(default_factory=dict)  # such as `forward`, which may change any stage
    helpers: Mapping[str, str] = field(default_factory=dict)  # `__init__` and new methods, which those may use

    def __bool__(self) -> bool:
        return bool(self.ideas or self.others)

    def among(self, methods: Iterable[str]) -> list[str]:
        """Those of these methods that are overridden."""
        return [name for name in methods if name in self.ideas]
