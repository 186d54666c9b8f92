"""Applications cap their steps, and some their errors. That is no fault: the suite keeps within the caps."""

import math
from dataclasses import dataclass, field


@dataclass
class Habits:
    """What any lane has learned of an application. A step is one assistant message whose calls it answers."""

    most_steps: int = 0  # seen in one conversation
    step_cap: float = math.inf
    # By the tool's name: how many failing steps in a row it has answered, and where it has been seen to stop.
    most_errors: dict[str, int] = field(default_factory=dict)
    error_caps: dict[str, int] = field(default_factory=dict)
    give_ups: int = 0

    def steps_left(self, steps: int, errors: int) -> float:
        error_cap = min(filter(None, self.error_caps.values()), default=math.inf)
        return min(self.step_cap - steps, error_cap - errors)

    def knows_limits(self, name: str, steps: int) -> bool:
        return name in self.error_caps or self.most_errors.get(name, -1) >= min(steps, self.step_cap)

    def gives_up_at_failure(self, name: str) -> bool:
        """To stop at the very first error is no cap, but a loop that does not answer."""
        return self.error_caps.get(name) == 0
