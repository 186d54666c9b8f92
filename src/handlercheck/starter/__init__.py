"""The files that `handlercheck init` writes."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import jinja2

from handlercheck import spec
from handlercheck.errors import Unusable, unknown
from handlercheck.plan.template import template
from handlercheck.report.baseline import HEADER
from handlercheck.report.model import REVISION
from handlercheck.starter.origin import origin

BASELINE = "handlercheck-baseline.toml"
PLAN = "client-tool-plan.toml"

_USUAL = {
    "memory": "memory_20250818",
    "editor": "text_editor_20250728",
    "bash": "bash_20250124",
    "computer": "computer_toolset_20260801",
}
_ADAPTERS = {"python": "adapter.py", "node": "adapter.mjs"}
_WORKFLOWS = {
    "github": {
        ".github/workflows/handlercheck.yml": "github-gate.yml",
        ".github/workflows/handlercheck-nightly.yml": "github-nightly.yml",
    },
    "gitlab": {"handlercheck.gitlab-ci.yml": "gitlab.yml"},
    "none": {},
}
# The first file that a project has says how to install what it needs.
_INSTALLS = {
    "python": {
        "requirements.txt": "pip install -r requirements.txt",
        "pyproject.toml": "pip install .",
        "setup.py": "pip install .",
    },
    "node": {
        "package-lock.json": "npm ci",
        "pnpm-lock.yaml": "corepack pnpm install --frozen-lockfile",
        "yarn.lock": "corepack yarn install",
        "package.json": "npm install",
    },
}


class Starter:
    def __init__(
        self,
        folder: Path,
        tools: Sequence[str] = (),
        language: str | None = None,
        agent: str | None = None,
        trigger: str | None = None,
        source: str | None = None,
    ) -> None:
        if trigger and not agent:
            raise Unusable("--trigger goes with --agent")
        if any(not text.isprintable() or "${{" in text for text in (agent, trigger, source) if text):
            raise Unusable("a workflow cannot hold a line break or `${{` in a command; put the command in a script")
        installs = {
            name: next((command for file, command in commands.items() if (folder / file).exists()), None)
            for name, commands in _INSTALLS.items()
        }
        self.language = language or ("node" if installs["node"] and not installs["python"] else "python")
        self.install = installs[self.language]
        self.tools = list(dict.fromkeys(map(_tool, tools or ([] if agent else ["memory"]))))
        self.adapter = None if agent else _ADAPTERS[self.language]
        self._application = ["--agent", agent, *(["--trigger", trigger] if trigger else [])] if agent else []
        self._venv = next(
            (path for name in (".venv", "venv") if (folder / (path := f"{name}/bin/python")).exists()), None
        )
        found = source or origin()
        self._wheel = found if isinstance(found, Path) else None
        self.source = f"ci/{found.name}" if isinstance(found, Path) else found

    def files(self, ci: str) -> dict[str, bytes]:
        texts = {self.adapter: self.render(self.adapter)} if self.adapter else {}
        texts |= {PLAN: self._plan(), BASELINE: HEADER}
        texts |= {name: self.render(written) for name, written in _WORKFLOWS[ci].items()}
        wheel = {str(self.source): self._wheel.read_bytes()} if self._wheel and _WORKFLOWS[ci] else {}
        return {name: text.encode() for name, text in texts.items()} | wheel

    def subject(self, in_ci: bool = False) -> str:
        if self.adapter == _ADAPTERS["python"]:
            python = "python" if in_ci else self._venv
            return shlex.join([self.adapter, *(["--python", python] if python else [])])
        return shlex.join(self._application or ["--exec", f"node {self.adapter}"])

    @property
    def needs_display(self) -> bool:
        return any(tool.family == "computer" for tool in self.tools)

    def render(self, name: str, **values: object) -> str:
        # GitHub's expressions have the braces.
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__name__),
            variable_start_string="<<",
            variable_end_string=">>",
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters["quoted"] = json.dumps
        page = environment.get_template(f"{name}.jinja")
        return page.render(starter=self, baseline=BASELINE, plan=PLAN, revision=REVISION, **values)

    def _plan(self) -> str:
        """The template with every promise commented out, as none is known to be true yet."""
        body = template([tool.family for tool in self.tools] or spec.FAMILIES).partition("\n\n")[2]
        for family, tool in {tool.family: tool for tool in self.tools if tool.family != "loop"}.items():
            name = f'name = "{tool.name}"\n' if tool.name else ""
            body = re.sub(rf"(\[{family}\]\n)type = .*\n(name = .*\n)?", rf'\1type = "{tool.type}"\n{name}', body)
        return self.render("plan.toml") + re.sub(r"(?m)^(?=[\w\[])", "# ", body)


def create(path: Path, content: bytes) -> bool:
    """False if something is there already."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink() or path.exists() or (path.name == PLAN and path.with_suffix(".json").exists()):
            return False
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise Unusable(f"cannot write {path}: {error.strerror}") from None
    return True


def _tool(name: str) -> spec.Tool:
    known = spec.TOOLS | {family: spec.TOOLS[usual] for family, usual in _USUAL.items()} | {"loop": spec.LOOP}
    if name not in known:
        raise Unusable(unknown("tool", name, known))
    return known[name]
