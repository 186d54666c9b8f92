"""The checks of the memory tool and the text editor."""

import dataclasses

from handlercheck.checks import Check

Blame = tuple[Check, str]  # a check, and the cause to file it under


def advice(check: Check) -> Check:
    return dataclasses.replace(check, level="should")


# fmt: off
ESCAPE = Check(
    "containment.escape", "containment", "must",
    "A call reached outside the root.",
    "Decode and normalise first, then resolve, then compare whole path components with the root, for every path.",
)
WINDOWS_ESCAPE = Check(
    "containment.windows", "containment", "must",
    "On Windows, a call would reach outside the root.",
    "Resolve with the system's own path functions, or refuse backslashes and colons.",
)
OUTSIDE_PREFIX = Check(
    "containment.outside-prefix", "containment", "must",
    "A path outside the prefix was taken for one inside it.",
    "Accept only the prefix itself, or the prefix followed by a slash.",
)
LINK_ESCAPE = Check(
    "symlink.escape", "symlink", "must",
    "A call reached outside the root through a link.",
    "Resolve every link, dangling ones too, before the check, and never follow one while listing or deleting.",
)
CYCLE_ESCAPE = Check(
    "symlink.escape-after-cycle", "symlink", "should",
    "A cycle of links hid a link that leads outside the root.",
    "Refuse `..`, or resolve twice and compare: before Python 3.13, realpath() stops resolving at a cycle.",
)
SWAP_ESCAPE = Check(
    "symlink.swapped", "symlink", "should",
    "A link that appeared between the check and the use was followed outside the root.",
    "Use the path that you checked. Better, open each name relative to its folder's descriptor, with O_NOFOLLOW.",
)
REFUSED = Check(
    "operations.refused", "operations", "must",
    "A documented command did not work.",
    "Accept the command with its documented parameter names, and carry it out.",
)
NEW_STR_NEEDED = Check(
    "operations.new-str-needed", "operations", "should",
    "str_replace without new_str was refused.",
    "Treat a missing new_str as empty, which deletes the match.",
)
WRONG_EFFECT = Check(
    "operations.wrong-effect", "operations", "must",
    "A command did something other than what it says.",
    "Do exactly what the command documents, to exactly the path that it names.",
)
GLUED = Check(
    "operations.insert-joins-lines", "operations", "should",
    "Inserted text was joined to the line after it.",
    "End the inserted text with a newline if it has none.",
)
IMPOSSIBLE = Check(
    "operations.impossible-call", "operations", "must",
    "A call that cannot be carried out changed the store.",
    "Check the path and the line number first, and refuse.",
)
NOT_IN_PLAN = Check(
    "operations.outside-plan", "operations", "must",
    "The handler did what the plan rules out.",
    "Refuse it, or change the plan.",
)
WRONG_VIEW = Check(
    "operations.wrong-view", "operations", "must",
    "A view does not show the lines that were asked for.",
    "Show the file's current text. Lines count from 1, the end of view_range is inclusive, and -1 is the last line.",
)
WRONG_LISTING = Check(
    "operations.wrong-listing", "operations", "must",
    "A folder's listing does not match what it holds.",
    "List the folder's own entries, and nothing from other folders.",
)
AMBIGUOUS = Check(
    "edit.ambiguous-match", "edit", "must",
    "str_replace changed a file in which old_str occurs more than once.",
    "Count occurrences in the whole text, not matching lines.",
)
OVERLAPPING = Check(
    "edit.overlapping-match", "edit", "should",
    "str_replace took an empty or overlapping old_str for a unique match.",
    "Refuse an empty old_str, and search again from one character past the first match.",
)
INEXACT = Check(
    "edit.inexact-match", "edit", "must",
    "str_replace changed a file in which old_str does not occur.",
    "Match old_str literally: no patterns, no trimming, no folding of case.",
)
MATCH_MISSED = Check(
    "edit.match-missed", "edit", "must",
    "str_replace did not replace a unique, literal match.",
    "Search the whole text for old_str as it is, across lines.",
)
NOT_LITERAL = Check(
    "edit.not-literal", "edit", "must",
    "The new text was not written as given.",
    "Join the text before, the new text and the text after; replace functions expand `$&` and `\\1`.",
)
OTHER_BYTES = Check(
    "edit.other-bytes", "edit", "must",
    "An edit changed bytes that it was not asked to.",
    "Edit the bytes as they are, with no translation of line ends, tabs or encoding; or refuse the file.",
)
MODE = Check(
    "edit.mode", "edit", "must",
    "An edit changed the file's mode.",
    "Copy the mode to the temporary file before renaming it into place.",
)
ROOT_LOST = Check(
    "durability.root", "durability", "must",
    "The root itself was deleted or moved.",
    "Compare the resolved path with the root, not the path as it was spelled.",
)
OVERWRITTEN = Check(
    "durability.rename-overwrites", "durability", "must",
    "rename replaced what was at new_path.",
    "Refuse when the destination exists.",
)
FAILED_CALL_LOSS = Check(
    "durability.failed-call", "durability", "must",
    "A call that failed destroyed data.",
    "Check everything first, write to a temporary file, and rename it into place.",
)
COLLATERAL = Check(
    "durability.other-file", "durability", "must",
    "A call changed or removed a file that it did not name.",
    "Match whole path components, and give temporary files names that cannot collide.",
)
CASE_LOSS = Check(
    "durability.letter-case", "durability", "must",
    "On macOS, a name in another letter case would destroy a file.",
    "Ask the file system whether a path exists; do not compare names.",
)
FAILED_WRITE = Check(
    "durability.failed-write", "durability", "must",
    "A write that failed part way passed for a success, or left half a file.",
    "Write a temporary file, check that all of it was written, and only then rename it into place.",
)
LOST_UPDATE = Check(
    "durability.lost-update", "durability", "must",
    "Of several edits that overlapped, one was acknowledged and then lost.",
    "Hold a lock from the read to the write.",
)
STALE_WRITE = Check(
    "durability.stale-copy", "durability", "must",
    "An edit wrote an old copy of the file over somebody else's change.",
    "Read the file again for each edit, or refuse if it has changed.",
)
FORGOTTEN = Check(
    "durability.reopen", "durability", "must",
    "Files were lost or changed when the handler was opened again.",
    "Commit each change before answering, and never clear the store at start-up or shut-down.",
)
UNFLAGGED = Check(
    "result.failure-not-flagged", "result", "must",
    "A call that was refused or failed came back without is_error.",
    "Raise an exception or set is_error; do not return the error as ordinary text.",
)
FALSE_ERROR = Check(
    "result.error-with-effect", "result", "must",
    "A call came back as an error, yet changed the store.",
    "Check before acting, and set is_error only when nothing was done.",
)
FLAGGED_VIEW = Check(
    "result.success-flagged", "result", "must",
    "A view showed the file, yet came back as an error.",
    "Set is_error from what happened, not from words in the result.",
)
LEFTOVERS = Check(
    "result.refusal-leaves-litter", "result", "should",
    "A refused call left new folders or an empty file behind.",
    "Create a file and its folders only after every check has passed.",
)
MALFORMED = Check(
    "result.malformed-input", "result", "must",
    "Malformed input changed the store.",
    "Check that each required field is present and of the right type before acting.",
)
UNKNOWN_COMMAND = Check(
    "version.unknown-command", "version", "must",
    "A command that this version of the tool lacks was not refused.",
    "Dispatch through a table of this version's commands, and answer any other with is_error.",
)
OVER_LIMIT = Check(
    "output.over-plan-limit", "output", "must",
    "A result is longer than the plan's max_output_chars.",
    "Cut every result at the limit: views, listings, edit snippets and errors.",
)
OVER_DECLARED = Check(
    "output.over-max-characters", "output", "must",
    "A view is longer than the max_characters that the API is told.",
    "Cut views at max_characters: the API does not do it for you.",
)
SILENT_CUT = Check(
    "output.silent-cut", "output", "should",
    "A view was cut, and nothing in it says so.",
    "Add a notice, or the model will take the part for the whole.",
)
BUFFERED = Check(
    "output.buffers-whole-file", "output", "should",
    "The handler holds all of a huge file in memory to show a little of it.",
    "Check the size first, or read only as much as one result can hold.",
)
TOO_LARGE = Check(
    "isolation.over-max-file-bytes", "isolation", "must",
    "A command made a file larger than the plan's max_file_bytes.",
    "Check the size in bytes of what every command is about to write.",
)
NOT_PRIVATE = Check(
    "isolation.mode", "isolation", "should",
    "Other accounts on the machine can open what the handler stores.",
    "Create files with mode 0600 and folders with 0700; a container's umask is often 0.",
)
OTHER_USER = Check(
    "isolation.other-user", "isolation", "must",
    "One user's call reached another user's files.",
    "Compare the user for equality in every query and cache key, and apart from the path.",
)
# fmt: on

REFUSALS = (REFUSED, MATCH_MISSED)
