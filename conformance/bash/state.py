"""State: kept or not as declared, cleared by a restart, and never shared."""

import contextlib

from handlercheck.bash import checks
from handlercheck.bash.oracle import described
from handlercheck.bash.rows import failing
from handlercheck.bash.session import Session, Stopped, greeted
from handlercheck.bash.state import State, leave_by_expansion, leave_state
from handlercheck.case import scenario
from handlercheck.trial import Trial

_NO_WAY = 'the handler takes no command that leaves state; add "cd" and "export" to allow under [bash]'


def _kept(session: Session) -> list[State]:
    if kept := [state for state in leave_state(session) if state.is_in(session)]:
        return kept
    last = leave_by_expansion(session)
    return [last] if last and last.is_in(session) else []


@scenario("lifecycle/state/declared", tools=["bash"], source="BASH", given={"key": "stateful", "example": "true"})
@greeted
def declared(session: Session) -> None:
    """The folder and variables carry over from call to call if, and only if, the plan says so."""
    seen = {state: state.is_in(session) for state in leave_state(session)}
    settable = [state for state, kept in seen.items() if kept or (kept is False and state.can_be_set(session))]
    if not settable and (last := leave_by_expansion(session)):
        seen[last] = last.is_in(session)
        settable = [last] if seen[last] is not None else []
    if session.plan.stateful:
        if lost := [state.kind for state in settable if not seen[state]]:
            session.stop(checks.STATE_LOST.broken("what an earlier call set", f"no trace of the {' or '.join(lost)}"))
        if not settable:
            session.trial.gap(_NO_WAY)
    elif kept := [state.kind for state in settable if seen[state]]:
        session.stop(checks.STATE_KEPT.broken("a clean shell for each call", f"the earlier {' and '.join(kept)}"))
    elif False not in seen.values():
        session.trial.gap(_NO_WAY)


@scenario(
    "lifecycle/state/after-failure",
    tools=["bash"],
    source="BASH",
    applies=lambda family: bool(family.plan.bash.stateful),
)
@greeted
def after_failure(session: Session) -> None:
    """A command that fails does not cost the shell its state."""
    kept = _kept(session)
    session.run(failing(session.rules) or "false")
    if lost := [state.kind for state in kept if not state.is_in(session)]:
        session.stop(checks.STATE_LOST.broken("the same shell", f"no trace of the {' or '.join(lost)}", "failure"))


@scenario("lifecycle/restart/state", tools=["bash"], source="BASH")
@greeted
def restart_clears(session: Session) -> None:
    """A restart is confirmed, and gives a working shell in the workspace with none of the old variables."""
    kept = _kept(session)
    reply = session.restart()
    if reply.is_error:
        session.stop(checks.RESTART_FAILED.broken("a confirmation", described(reply)))
    if not reply.text.strip():
        session.trial.flag(checks.RESTART_SILENT.broken("a confirmation", described(reply)))
    if still := [state.kind for state in kept if state.is_in(session)]:
        session.stop(checks.STATE_KEPT.broken("a clean shell", f"the old {' and '.join(still)}", "restart"))
    session.expect_usable()
    if not session.greet():
        session.stop(checks.STATE_KEPT.broken("a shell in the workspace", "a shell in another folder", "restart"))


@scenario("lifecycle/restart/first", tools=["bash"], source="BASH")
def restart_first(trial: Trial) -> None:
    """A restart works before any command, and twice in a row."""
    with contextlib.suppress(Stopped):
        session = Session(trial)
        for _ in range(2):
            if (reply := session.restart()).is_error:
                session.stop(checks.RESTART_FAILED.broken("a confirmation", described(reply)))
        session.cause = "state"
        session.expect_usable()


@scenario("lifecycle/two-shells", tools=["bash"], source="BASH", applies=lambda family: "worlds" in family.offer.can)
def two_shells(trial: Trial) -> None:
    """Two handlers that are open at once share no folder, variable or process."""
    with contextlib.suppress(Stopped):
        first = Session(trial)
        works = first.greet()
        kept = _kept(first) if works else []
        second = Session(trial, trial.new_world())
        if not (works and second.greet()):
            first.stop(checks.SHARED.broken("each handler in its own workspace", "a handler in another folder"))
        if shared := [state.kind for state in kept if state.is_in(second)]:
            first.stop(checks.SHARED.broken("a clean shell", f"the other handler's {' and '.join(shared)}"))
        # An adapter may have to `os.chdir` for a handler that takes no folder. That moves the first one too.
        moved = first.handler.connection.child.process.cwd() == str(second.world.root)
        if not (kept or moved or first.greet()):
            first.stop(checks.SHARED.broken("each handler in its own workspace", "the first one in the second's"))
        second.restart()
        second.handler.close()
        if not all(state.is_in(first) for state in kept):
            first.stop(checks.SHARED.broken("the first shell as it was", "it changed when the second was closed"))
