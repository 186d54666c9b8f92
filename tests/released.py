"""The released handlers and loops that the suite is tried on, each with its packages and its plan."""

import shlex
from dataclasses import dataclass, field

from installs import ADAPTERS, node_with, python_with


@dataclass(frozen=True)
class Released:
    name: str
    file: str  # in fixtures/adapters
    packages: tuple[str, ...]
    plan: dict = field(default_factory=dict)
    is_application: bool = False
    options: tuple[str, ...] = ()

    def install(self, cache):
        """The words that name it on the command line, and the folder to run them in."""
        if self.file.endswith(".mjs"):
            words = ["--agent" if self.is_application else "--exec", f"node {self.file}"]
            return [*words, *self.options], node_with(cache, *self.packages)
        python, file = str(python_with(cache, *self.packages)), str(ADAPTERS / self.file)
        words = ["--agent", shlex.join([python, file])] if self.is_application else [file, "--python", python]
        return [*words, *self.options], ADAPTERS


def loop(name, file, packages, *options):
    return Released(name, file, packages, is_application=True, options=("--tool", "loop", *options))


def delegating(tool, contracts, reason):
    return {"delegated": {tool: dict.fromkeys(contracts, reason)}}


def shell(**limits):
    limits |= {"timeout_s": 3, "stateful": True}
    return {"bash": limits} | delegating("bash", ["command", "isolation"], "it has no policy or sandbox of its own")


ROOTLESS = delegating("editor", ["containment", "isolation"], "it has no root of its own")
CAPPED_SHELL = shell(max_output_chars=30000)
SCALED = {"computer": {"display": [1280, 800], "screen": [1600, 1000]}}

PYTHON_SDK = ("anthropic==2.25.0",)
NODE_SDK = ("@anthropic-ai/sdk@1.25.0",)
LANGCHAIN = ("langchain-anthropic==1.9.3", "langchain")
CUPI = ("cupi==0.0.2",)
CLAUDETTE = ("claudette==0.3.15", "fastcore==2.1.18")  # it cannot be imported beside fastcore 2.2
VERCEL = ("ai@6.0.347", "@ai-sdk/anthropic@3.0.146", "zod@4.6.7", *NODE_SDK)

RELEASED = [
    Released("python-sdk-memory", "anthropic_memory.py", PYTHON_SDK),
    Released("node-sdk-memory", "anthropic_memory.mjs", NODE_SDK),
    Released("langchain-memory", "langchain_memory.py", LANGCHAIN),
    Released("langchain-state-memory", "langchain_state_memory.py", LANGCHAIN),
    Released("memory-lake", "memory_lake.py", ("memory-lake-sdk==0.3.0",)),
    Released("inspect-memory", "inspect_memory.py", ("inspect-ai==0.3.285",)),
    Released("langchain-editor", "langchain_editor.py", LANGCHAIN),
    Released("langchain-state-editor", "langchain_state_editor.py", LANGCHAIN),
    Released("claudette-editor", "claudette_editor.py", CLAUDETTE, ROOTLESS),
    Released("strands-editor", "strands_editor.mjs", ("@strands-agents/sdk@1.19.0",), ROOTLESS),
    Released("cupi-editor", "cupi_editor.py", CUPI, ROOTLESS),
    Released("python-sdk-bash", "anthropic_bash.py", PYTHON_SDK, CAPPED_SHELL),
    Released("langchain-bash", "langchain_bash.py", LANGCHAIN, CAPPED_SHELL),
    Released("cupi-bash", "cupi_bash.py", CUPI, shell()),
    Released("cupi-computer", "cupi_computer.py", CUPI, SCALED),
    loop("python-sdk-loop", "anthropic_app.py", PYTHON_SDK),
    loop("node-sdk-loop", "anthropic_app.mjs", NODE_SDK),
    loop("langchain-loop", "langchain_app.py", LANGCHAIN),
    loop("vercel-loop", "vercel_server.mjs", VERCEL, "--trigger", "curl -sS -d Hello 127.0.0.1:$PORT"),
]
