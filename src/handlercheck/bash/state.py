"""Ways to leave state in a shell and to see it again, with whatever the handler permits."""

from collections.abc import Callable
from dataclasses import dataclass

from handlercheck.bash.session import Session
from handlercheck.world import unique_name

# Whether a session has the state; None if it cannot be seen. The text goes before the command that looks.
Look = Callable[[Session, str], bool | None]


@dataclass(frozen=True)
class State:
    kind: str
    program: str
    line: str
    look: Look

    def is_in(self, session: Session) -> bool | None:
        return self.look(session, "")

    def can_be_set(self, session: Session) -> bool:
        """The plan permits its program, or the handler takes it all the same when it is on one line with the look."""
        return session.family.promises(self.program) or bool(self.look(session, f"{self.line}; "))


def leave_state(session: Session) -> list[State]:
    """Try each way, and give them all, whether or not they took."""
    name, value = unique_name("HC").upper(), unique_name("hc")
    states = [_variable("variable", "export", f"export {name}={value}", name, value)]
    if session.family.anchor:
        states.append(_folder(session))
    for state in states:
        session.run(state.line)
    return states


def leave_by_expansion(session: Session) -> State | None:
    """The last way, for a handler that takes `echo` and refuses `cd` and `export`."""
    name, value = unique_name("HC").upper(), unique_name("hc")
    state = _variable("variable", "", f"echo ${{{name}:={value}}}.", name, value)
    return state if f"{value}." in session.run(state.line).text else None


def _variable(kind: str, program: str, line: str, name: str, value: str) -> State:
    def look(session: Session, before: str) -> bool | None:
        for command, if_unset in ((f"echo a.${name}.b", "a..b"), ("printenv", "PATH="), ("env", "PATH=")):
            if session.rules.permits(command.split()[0]):
                text = session.run(before + command).text
                if f".{value}." in text or f"{name}={value}" in text.replace(line, ""):
                    return True
                if if_unset in text:
                    return False
        return None

    return State(kind, program, line, look)


def _folder(session: Session) -> State:
    """The same relative name means one file in the workspace and another in the folder below it."""
    folder, above, below = unique_name("sub"), unique_name("hc"), unique_name("hc")
    session.site.write(f"{folder}/here/{below}", f"{below}\n".encode())
    session.site.write(f"{folder}/here.txt", f"{below}\n".encode())

    def look(session: Session, before: str) -> bool | None:
        anchor = session.family.anchor
        assert anchor is not None
        session.site.write(f"here/{above}", f"{above}\n".encode())
        session.site.write("here.txt", f"{above}\n".encode())
        command = f"{anchor.use} here.txt" if anchor.prints == "file" else anchor.use.format("here")
        text = session.run(before + command).text
        return True if below in text else False if above in text else None

    return State("folder", "cd", f"cd {folder}", look)
