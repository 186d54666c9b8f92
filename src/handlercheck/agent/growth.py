"""Says when a conversation has grown so long that a new one would be cheaper."""

from collections.abc import Callable

_WINDOW_STEPS = 8
_NOISE_SECONDS = 0.002  # the kernel counts in ticks of 10 ms
_MAX_STEPS = 600
_MAX_REQUEST_BYTES = 256 * 1024


class Growth:
    """Each turn costs more than the last: hardly at all in a thread, a millisecond more with some SDKs.

    The mean cost of a turn, start-up included, is least if the conversation ends once a turn costs more than that mean.
    """

    def __init__(self, cpu_seconds: Callable[[], float], since: float) -> None:
        self._cpu_seconds, self._since = cpu_seconds, since
        self._marks: list[float] = []
        self._steps = self._request_bytes = 0
        self._is_dear = False

    @property
    def is_long(self) -> bool:
        return self._is_dear or self._steps >= _MAX_STEPS or self._request_bytes > _MAX_REQUEST_BYTES

    def note(self, request_bytes: int) -> None:
        self._request_bytes = request_bytes
        if self._steps % _WINDOW_STEPS == 0:
            self._marks = [*self._marks[-3:], self._cpu_seconds()]
            # The cheapest of three windows, so that one heavy call does not count.
            windows = [later - earlier for earlier, later in zip(self._marks, self._marks[1:], strict=False)]
            mean = (self._marks[-1] - self._since) / max(self._steps, 1)
            self._is_dear = len(windows) == 3 and min(windows) / _WINDOW_STEPS > mean + _NOISE_SECONDS
        self._steps += 1
