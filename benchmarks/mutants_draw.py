"""Makes the mutants of the reference handlers with cosmic-ray's operators, and draws a sample of them."""

import random
from collections import defaultdict
from dataclasses import dataclass

import parso
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.operator import Operator
from cosmic_ray.operators.provider import OperatorProvider

# The share of the sample, the adapters that a mutant is run through, and the files that are mutated.
STRATA = {
    "memory": (
        0.34,
        ["memory.py", "memory_sqlite.py", "editor.py"],
        ["memory.py", "memory_tool.py", "file_tool.py", "on_disk.py"],
    ),
    "sqlite": (0.14, ["memory_sqlite.py"], ["memory_sqlite.py"]),
    "editor": (0.12, ["editor.py"], ["editor.py"]),
    "dispatcher": (0.12, ["dispatcher.py"], ["dispatcher.py"]),
    "bash": (0.14, ["bash.py"], ["bash.py", "bash_jail.py", "bash_policy.py", "bash_shell.py", "bash_syntax.py"]),
    "computer": (0.14, ["computer.py"], ["computer.py", "computer_tool.py", "x11.py"]),
}


class RemoveStatement(Operator):
    """A call or a `raise` becomes `pass`. cosmic-ray has no such operator, and a forgotten check is a common fault."""

    def mutation_positions(self, node):
        if node.type == "simple_stmt" and node.children[0].type in ("atom_expr", "raise_stmt"):
            yield node.start_pos, node.end_pos

    def mutate(self, node, index):
        node.children[0] = parso.python.tree.Keyword("pass", node.start_pos, node.get_first_leaf().prefix)
        return node

    @classmethod
    def examples(cls):
        return ()


_PROVIDER = OperatorProvider()
OPERATORS = {name: _PROVIDER[name]() for name in _PROVIDER if not _PROVIDER[name].arguments()}
OPERATORS["RemoveStatement"] = RemoveStatement()


@dataclass(frozen=True)
class Mutant:
    stratum: str
    file: str
    function: str
    operator: str
    occurrence: int  # of the operator in the file
    ordinal: int  # of the operator in the function

    @property
    def name(self):
        """An edit to another function leaves it as it is."""
        return f"{self.file}:{self.function}:{self.operator.removeprefix('Replace')}:{self.ordinal}"

    def apply(self, source):
        return mutate_code(source, OPERATORS[self.operator], self.occurrence)


def is_annotation(node):
    while node.parent:
        before = node.get_previous_sibling()
        if before == "->" or (before == ":" and node.parent.type in ("tfpdef", "annassign")):
            return True
        node = node.parent
    return False


def sites(stratum, path):
    """The mutants of a file, grouped by the place that they change."""
    nodes = [(node, is_annotation(node)) for node in ast_nodes(parso.parse(path.read_text(encoding="utf-8")))]
    found = defaultdict(list)
    for name, operator in OPERATORS.items():
        places = ((node, typing, place) for node, typing in nodes for place in operator.mutation_positions(node))
        ordinals = defaultdict(int)
        for occurrence, (node, typing, place) in enumerate(places):
            function = node.search_ancestor("funcdef")
            function = function.name.value if function else "-"
            ordinals[function] += 1
            if not typing:
                found[place].append(Mutant(stratum, path.name, function, name, occurrence, ordinals[function]))
    return list(found.values())


def draw(folder, size, seed):
    """One mutant for each place that is drawn, or the eleven replacements of each `+` would fill the sample.

    A larger sample holds every smaller one, and any beginning of the list has the strata in proportion.
    """
    placed = []
    for stratum, (share, _, files) in STRATA.items():
        places = [place for file in files for place in sites(stratum, folder / file)]
        places.sort(key=lambda place: random.Random(f"{seed} {place[0].name}").random())
        picks = (random.Random(f"{seed} {place[0].name} pick").choice(place) for place in places)
        placed += ((rank / share, mutant) for rank, mutant in enumerate(picks, 1))
    return [mutant for _, mutant in sorted(placed, key=lambda pair: pair[0])[:size]]
