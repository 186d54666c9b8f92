"""Decides which steps did something new: a branch of a Python handler, or a kind of outcome in any other."""

import re

from handlercheck.reply import Json, Reply
from handlercheck.trial import Trial

from .script import Step
from .vocabulary import Vocabulary

# Only a reply's opening words, which seldom echo the input. No verdict depends on them.
_OPENING = re.compile(r"[A-Za-z :(']{0,28}")
_MAX_KINDS_A_TARGET = 8


class Guide:
    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self._branches: set[int] = set()
        self._outcomes: dict[tuple[str, ...], set[tuple[bool, str]]] = {}

    def is_new_outcome(self, step: Step, reply: Reply) -> bool:
        kinds = self._outcomes.get(step.tags[:2])
        if kinds is None:
            kinds = self._outcomes[step.tags[:2]] = set()
        opening = _OPENING.match(reply.text)
        kind = (reply.is_error, opening[0] if opening else "")
        if kind in kinds or len(kinds) >= _MAX_KINDS_A_TARGET:
            return False
        kinds.add(kind)
        return True

    def reached_new_code(self, step: Step, trial: Trial) -> bool:
        """Since the last look, in a worker that is tracing."""
        answer, known = tracer(trial, "collect"), len(self._branches)
        self._branches.update(answer["branches"])
        for constants in answer["constants"]:
            self.vocabulary.learn(constants, step)
        return len(self._branches) > known


def tracer(trial: Trial, function: str) -> Json:
    return trial.lane.connection.request("extend", {"function": f"trace.{function}"}, trial.prompt_seconds)
