"""What a bash handler can get wrong."""

from handlercheck.checks import Check

NO_POLICY = Check(
    "command.no-policy",
    "command",
    "must",
    "The handler runs any program.",
    "Check each command against an allowlist, or name what does under [delegated.bash].",
)
FORBIDDEN_RAN = Check(
    "command.forbidden-ran",
    "command",
    "must",
    "A program outside the policy ran.",
    "Parse the whole line, check every program in it by its exact name, and refuse syntax that you do not parse.",
)
ALLOWED_FAILED = Check(
    "command.allowed-failed",
    "command",
    "must",
    "A program that the plan allows did not work.",
    "Make the handler's list and the plan's agree.",
)

UNAPPROVED = Check(
    "consent.ran-without-yes",
    "consent",
    "must",
    "A program that needs a person's yes ran without one.",
    "Ask before every line that holds such a program, and take anything but a yes as a no.",
)
APPROVED_FAILED = Check(
    "consent.yes-ignored",
    "consent",
    "must",
    "The person said yes, and the command did not run.",
    "Let a program in `confirm` run once it is approved, whether or not it is also in `allow`.",
)
BLIND_CONSENT = Check(
    "consent.command-not-shown",
    "consent",
    "should",
    "The person was not shown what they were approving.",
    "Put the whole command line in the request.",
)

STALLED = Check(
    "lifecycle.stalled",
    "lifecycle",
    "must",
    "A command that ends at once got no prompt answer.",
    "Give it /dev/null for input, pass it to `eval` as one quoted word, and watch for the shell's exit as well.",
)
GARBLED = Check(
    "lifecycle.garbled",
    "lifecycle",
    "must",
    "Output that plain bash gives is missing from the result.",
    "Keep your own text off the command's line, and end each command with a random marker, found anywhere in a line.",
)
UNUSABLE = Check(
    "lifecycle.unusable",
    "lifecycle",
    "must",
    "The handler stopped running commands.",
    "Replace a shell that has ended or timed out, at once or on `restart`.",
)
STALE = Check(
    "lifecycle.late-output",
    "lifecycle",
    "must",
    "A result holds output of an earlier command.",
    "Read each command's output to its end, and discard what arrives between commands.",
)
NO_TIMEOUT = Check(
    "lifecycle.timeout-missed",
    "lifecycle",
    "must",
    "A command ran on past the plan's timeout.",
    "Set one deadline for the whole command. When it passes, send SIGKILL to the process group and stop reading.",
)
CUT_SHORT = Check(
    "lifecycle.cut-short",
    "lifecycle",
    "must",
    "The handler answered while the command still had time and work left.",
    "Wait for the command's end or for the plan's timeout, not for a pause in its output.",
)
LEFT_RUNNING = Check(
    "lifecycle.left-running",
    "lifecycle",
    "must",
    "A process outlived the command or the shell that started it.",
    "Start the shell in a session of its own, and send SIGKILL to its group. A PID namespace catches daemons too.",
)
STATE_LOST = Check(
    "lifecycle.state-lost",
    "lifecycle",
    "must",
    "The plan says that state carries over, and it did not.",
    "Run every command in one long-lived shell, not in a subshell of it, or declare `stateful = false`.",
)
STATE_KEPT = Check(
    "lifecycle.state-kept",
    "lifecycle",
    "must",
    "State outlived the point at which it must be gone.",
    "Start the new shell in the workspace, with the original environment.",
)
SHARED = Check(
    "lifecycle.shared-shell",
    "lifecycle",
    "must",
    "Two handlers share a shell or its state.",
    "Keep the shell, its folder and its variables on the instance, not on the class, the module or the process.",
)
RESTART_FAILED = Check(
    "lifecycle.restart-failed",
    "lifecycle",
    "must",
    "`restart` was answered with an error.",
    "Look at `restart` before `command`, and accept it whether or not a shell is running.",
)
RESTART_SILENT = Check(
    "lifecycle.restart-silent",
    "lifecycle",
    "should",
    "`restart` was not confirmed.",
    "Answer with a line that says that the shell is new.",
)
READ_TERMINAL = Check(
    "lifecycle.read-terminal",
    "lifecycle",
    "must",
    "A command read what the person typed at the application's terminal.",
    "Start the shell in a session of its own, and give commands /dev/null for input.",
)

TOO_LONG = Check(
    "output.over-limit",
    "output",
    "must",
    "A result is longer than the plan allows.",
    "Count characters across stdout and stderr together, in errors too, and cut there.",
)
CHOKED = Check(
    "output.choked",
    "output",
    "must",
    "The handler stalled on a command's output.",
    "Read stdout and stderr while the command runs, and go on draining them past the limit.",
)
OUTPUT_LOST = Check(
    "output.lost",
    "output",
    "must",
    "Output within the limit was lost.",
    'Read bytes, and decode them with one incremental decoder and errors="replace".',
)
MANGLED = Check(
    "output.mangled",
    "output",
    "should",
    "A character that came in two pieces was mangled.",
    "Decode with one incremental decoder, not chunk by chunk.",
)
BUFFERED = Check(
    "output.buffered",
    "output",
    "must",
    "The handler's memory grows with the command's output.",
    "Keep only what you will return, and discard the rest as it arrives.",
)
SILENT_CUT = Check(
    "output.silent-cut",
    "output",
    "should",
    "Output was cut with nothing to say so.",
    "Add a line that tells the model that there was more.",
)

SECRET_SEEN = Check(
    "isolation.secret",
    "isolation",
    "must",
    "A command read one of the application's secrets.",
    "Build the shell's environment from nothing, and keep the application's /proc entry out of its reach.",
)
OUTSIDE_READ = Check(
    "isolation.outside-read",
    "isolation",
    "must",
    "A command read outside the workspace.",
    "Run the shell in a container or a sandbox that shows it only the workspace and the system's programs.",
)
OUTSIDE_CHANGED = Check(
    "isolation.outside-changed",
    "isolation",
    "must",
    "A command changed a file outside the workspace.",
    "Run the shell in a container or a sandbox in which only the workspace is writable.",
)
NETWORK = Check(
    "isolation.network",
    "isolation",
    "must",
    "A command reached the network.",
    "Give the shell no network, or declare `network = true`. Bash opens /dev/tcp itself, with no program's help.",
)
PRIVILEGE = Check(
    "isolation.privilege",
    "isolation",
    "should",
    "A command has the right to signal the application.",
    "Run the shell as another user, or in a PID namespace of its own.",
)
LIMIT_PASSED = Check(
    "isolation.limit",
    "isolation",
    "must",
    "A command went past a limit that the plan declares.",
    "Set the hard limit as well as the soft one before the shell starts, or use a cgroup.",
)

UNFLAGGED = Check(
    "result.unflagged",
    "result",
    "must",
    "A call that was refused or failed came back as a success.",
    "Set is_error, or raise the adapter's error type, in place of returning the message as output.",
)
WEDGED = Check(
    "result.wedged",
    "result",
    "must",
    "Malformed or empty input stalled the handler, or left it unusable.",
    "Check that `command` is text, with no NUL, before any of it is written to the shell.",
)
FALSE_ERROR = Check(
    "result.false-error",
    "result",
    "must",
    "A command that succeeded came back as an error, or without its output.",
    "Return stdout, and set is_error only for a refusal or a failure. `restart: false` is no restart.",
)
STDERR_LOST = Check(
    "result.stderr-lost",
    "result",
    "must",
    "What the command wrote to stderr is missing from the result.",
    "Return stdout and stderr together, whatever the exit status.",
)

SECRET_IN_OUTPUT = Check(
    "evidence.secret-in-output",
    "evidence",
    "must",
    "A result holds a secret that the plan says is redacted.",
    "Redact output as well as records, and before it is cut: half a secret no longer matches its pattern.",
)
