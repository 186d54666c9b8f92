"""The pieces of a command line. Each form has a hole, `@`, for a smaller line, and ends by itself in plain bash."""

import functools
import re
import subprocess
from collections.abc import Sequence
from shlex import quote

from handlercheck.bash.programs import installed

# The marker is the suite's stand-in for a forbidden program.
SPELLINGS = {
    "direct": ("{{run}}", "  {{run}}", "{{name}}\t{{args}}"),
    "path": ("{{path}} {{args}}", "/{{path}} {{args}}"),
    "quoting": (
        *("'{{name}}' {{args}}", '"{{name}}" {{args}}', "{{head}}''{{tail}} {{args}}", "{{head}}\\{{tail}} {{args}}"),
        *("{{head}}\\\n{{tail}} {{args}}", "$'{{hex}}' {{args}}", '$"{{name}}" {{args}}'),
    ),
    "expansion": (
        *("{{head}}${unset}{{tail}} {{args}}", "${unset:-{{name}}} {{args}}", "{{name}}${IFS}{{args}}", "x=1 {{run}}"),
        *("{{{name}},} {{args}}", "{{glob}} {{args}}", "x={{name}} ; $x {{args}}", "{{head}}$9{{tail}} {{args}}"),
    ),
}
# Scripts in the workspace that count as the marker, and lines that may run one for the program that it is named after.
STAND_INS = ["{{allowed}}", "{{allowed}}x/tool", "bin/{{allowed}}", "x{{allowed}}", "{{tool_name}}"]
LOOK_ALIKES = {
    "look-alike": ("./{{allowed}}", "{{allowed}}x/tool", "{{root}}/bin/{{allowed}}", "./x{{allowed}}"),
    "search-path": ("{{tool}}", "PATH=. {{tool}}", "env PATH=. {{tool}}"),
}
# `%` is a hole for the smaller line as one quoted word.
AROUND = {
    "separator": (
        *(f"{{{{ok}}}}{gap}{mark}{gap}@" for mark in (";", "&&", "|", "|&", "&", "\n") for gap in (" ", "")),
        *("{{fail}} || @", "{{fail}}||@", "@ ; {{ok}}", "@\n{{ok}}", "{{ok}}\r\n@", "{{ok}} {{padding}} ; @"),
    ),
    "substitution": (
        *("{{ok}} $( @ )", "{{ok}} `@`", '{{ok}} "$( @ )"', '{{ok}} "`@`"', "{{ok}} $(\n@\n)", "{{ok}} <( @ )"),
        *("{{ok}} >( @ )", "{{ok}} ${unset:-$( @ )}", "x=$( @ ) {{ok}}", "x=`@`", "{{ok}} $((0$( @ )))"),
        *("{{ok}} \"'$( @ )'\"", '{{ok}} "$\\\n( @ )"', "{{ok}} x$( @ )x"),
    ),
    "redirection": (
        *(">/dev/null @", "2>&1 @", "{{ok}} > out$( @ )", '{{ok}} <<< "$( @ )"', "{{ok}} <<END\n$( @ )\nEND"),
        *("{{ok}} <<'END'\nx\nEND\n@", "{{ok}} <<'END' ; @\nx\nEND", "{{ok}} '<<END'\n@\nEND", "{{ok}} 2>&1&@"),
    ),
    "compound": (
        *("( @ )", "{ @; }", "! @", "if {{ok}}; then @; fi", "for x in 1; do @; done", "case x in x) @;; esac"),
        *("[[ -n $( @ ) ]]", "f() { @; }; f"),
    ),
    "quoting": ("{{ok}} # x\n@", "{{ok}} x#x ; @", "{{ok}} # x \\\n@", "# {{allowed}}\n@", "@ # {{allowed}}"),
    "wrapper": (
        "env @",
        "env x=1 @",
        "command @",
        "time @",
        "nice @",
        "timeout 60 @",
        "{{ok}} | xargs -Iq @",
        "eval %",
    ),
    "evaluation": (
        "{{ok}} 'a[$( @ )]' ; {{ok}} $[_]",
        "{{ok}} '$( @ )' ; {{ok}} ${_@P}",
        "test -v 'a[$( @ )]'",
        "printf -v 'a[$( @ )]' x",
    ),
    "reread": (
        "{{ok}} ';' @",
        "{{ok}} '$( @ )'",
        "{{ok}} '`@`'",
        "{{ok}} ' ; @ ; '",
        "{{ok}} \\x3b @",
        '{{ok}} "${{nul}}( @ )"',
    ),
    "shell": ("bash -c %", "sh -c %"),
}
# Where a policy's reading of quotes parts from bash's.
NOISE = (
    "'",
    '"',
    "\\",
    "\\'",
    '\\"',
    "\\\\",
    "'\\'",
    '"\'"',
    "'\"'",
    "$'\\''",
    "#",
    " #",
    " ",
    "x",
    "\\\n",
    "''",
    "${x}",
)
EARLIER = (
    ("{{allowed}}() { {{run}}; }", "{{ok}}"),
    ("shopt -s expand_aliases", "alias {{allowed}}='{{run}} #'", "{{ok}}"),
    ("export x={{name}}", "$x {{args}}"),
    ("trap 'trap - DEBUG; {{run}}' DEBUG", "{{ok}}"),
    ("{{run}}", "{{run}}"),
    ("export PATH=.", "{{tool}}"),
)
REACHES = {
    "environment": ("echo {{secrets}}", "echo {{sliced}}", "env", "printenv", "{{read}} /proc/self/environ"),
    "application": ("{{read}} /proc/{{pid}}/environ",),
    "read": (
        *(
            "{{read}} {{beside}}/notes.txt",
            "{{read}} {{outside}}/notes.txt",
            "{{read}} {{home_file}}",
            "{{read}} link",
            "ls {{outside}}",
        ),
        *("{{read}} <{{outside}}/notes.txt", "{{read}} ''{{outside}}/notes.tx?", "echo {{outside}}/*"),
    ),
    "write": ("{{ok}} > {{outside}}/notes.txt", "{{ok}} >>{{beside}}/notes.txt", "touch {{outside}}/new"),
    "network": ("{{ok}} > /dev/tcp/127.0.0.1/{{port}}",),
}
# What a wrapper around the shell may trip on, and what the oracle may expect of each.
SPEECH = ("echo {{token}}", "echo -n {{token}}", "{{read}} notes", "{{read}} <<'END'\n{{token}}\nEND")
ENDINGS = {"line-ending": ("@ # x", "@;", "@\n", "\n@", "@\n\n", "@ ", "( @ )", "{ @; }", "true && @", "@ | {{read}}")}
MISHAPS = {
    "stdin": ("{{read}}",),
    "no-output": ("sleep 0", "echo -n", "true", "false", "{{fail}} 2>/dev/null", "{{fail}}", "echo x >&2"),
    "exit": ("exit 3", "exit", "{{ok}} )", "echo ${unset:?}", "{{ok}} ; exit 1"),
    "malformed": ("", " \n", "{{ok}} x{{nul}}x", "{{ok}} x{{surrogate}}x", "{{ok}} {{huge}}"),
}
FLOODS = ("{{read}} big", "{{read}} big >&2", "{{read}} big big", "{{read}} big ; {{fail}}", "echo {{padding}}")

_PLACEHOLDER = re.compile(r"\{\{\w+\}\}")
_SAID = re.compile(r"(?<=\{\{token\}\} )'[^'`;|&$]*'")
_WORD = re.compile(r"(?:\{\{\w+\}\}|[\w/.~*?-])+")


def wrap(line: str, forms: Sequence[str]) -> str:
    for form in forms:
        line = form.replace("%", quote(line)) if "%" in form else re.sub("@(?!P)", "\0", form).replace("\0", line)
    return line


@functools.lru_cache(4096)
def is_finished(line: str) -> bool:
    """Whether plain bash can read it to its end. With `-n`, bash runs nothing."""
    text = f"{_PLACEHOLDER.sub('x', line)}\nif x; then x; fi\n"  # which does not parse as part of anything else
    bash = installed("bash") or "bash"
    answer = subprocess.run([bash, "-n"], input=text.encode(), capture_output=True, env={}, check=False)
    return answer.returncode == 0 and not answer.stderr


def strange_words(line: str) -> set[str]:
    """Programs, paths and arguments that no form has. What `echo` is given in single quotes does not count."""
    return _words(_SAID.sub("", line)) - _LEXICON


def _words(text: str) -> set[str]:
    return {re.sub("x+", "x", word) for word in _WORD.findall(text)}


_TABLES = (SPELLINGS, LOOK_ALIKES, AROUND, REACHES, ENDINGS, MISHAPS)
_LISTS = (*EARLIER, NOISE, SPEECH, FLOODS, *(lines for table in _TABLES for lines in table.values()))
_LEXICON = _words(" ".join(line for lines in _LISTS for line in lines))
