"""What a user's subclass has changed in a paper's network."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Changes:
    methods: Mapping[str, str] = field(default_factory=dict)  # the source of each method that it overrides
    stages: Mapping[str, str] = field(default_factory=dict)  # for each kind of stage, the user's code that computes it
    everywhere: str = ""  # the user's code, if it changes something that belongs to no one stage, such as `forward`

    def code(self, stage: str) -> str:
        """The user's code for this kind of stage. It is empty if the stage is as in the paper's model."""
        return self.everywhere or self.stages.get(stage, "")
