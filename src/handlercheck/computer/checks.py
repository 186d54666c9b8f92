"""What can be held against a computer-use handler."""

from handlercheck.checks import Check

BAD_POINT = Check(
    "coordinate.invalid-accepted",
    "coordinate",
    "must",
    "An invalid coordinate was not refused before any input event.",
    "Check every point of the call first: two integers, with 0 <= x < width and 0 <= y < height as the model is told "
    "them. X clamps and wraps what it is given, and reports no error.",
)
GOOD_POINT_REFUSED = Check(
    "coordinate.valid-refused",
    "coordinate",
    "must",
    "An action that works elsewhere did not work at a valid point.",
    "0 and the last pixel are valid. Test for a missing value with `is None`, and check bounds before scaling.",
)
MISSED = Check(
    "coordinate.missed",
    "coordinate",
    "must",
    "The pointer was not on the pixel that the model named.",
    "Move before pressing, and map each point from the screenshot to the real screen: undo the scale of each axis and "
    "any letterbox. 0 is a coordinate, not a missing one.",
)
WRONG_POSITION = Check(
    "coordinate.cursor-position",
    "coordinate",
    "must",
    "cursor_position does not say where the pointer is in the screenshot.",
    "Answer with x, then y, scaled to the model's pixels.",
)
WRONG_SIZE = Check(
    "coordinate.screenshot-size",
    "coordinate",
    "must",
    "The screenshot does not have the size that the model is told.",
    "The model reads its coordinates off the image. Scale each screenshot to the declared size.",
)
WRONG_AREA = Check(
    "coordinate.area",
    "coordinate",
    "must",
    "The image does not show the area that was asked for.",
    "A screenshot shows the whole screen. A region is [x0, y0, x1, y1] in the model's pixels: scale it, then crop.",
)

NOT_PERFORMED = Check(
    "action.not-performed",
    "action",
    "must",
    "A documented action was refused, or did nothing.",
    "Perform it, with the documented fields. If the application does not offer it, list the others under "
    "[computer] actions in the plan.",
)
WRONG_INPUT = Check(
    "action.wrong-input",
    "action",
    "must",
    "The desktop did not get the input that was asked for, or got more.",
    "Send just these buttons and keys, as often as asked. On a click, drag or scroll, `text` names modifiers to hold.",
)
WRONG_TEXT = Check(
    "action.wrong-text",
    "action",
    "must",
    "What was typed is not the text that was sent.",
    "Pass the text on untouched, as one argument after `--` and through no shell. Refuse what cannot be typed.",
)
TOO_SHORT = Check(
    "action.too-short",
    "action",
    "must",
    "A wait or a held key ended early.",
    "`duration` is in seconds. If you cut it to a limit, give that as [computer] max_duration_s.",
)
UNBOUNDED = Check(
    "action.unbounded",
    "action",
    "must",
    "The model can block the handler for as long as it likes.",
    "Refuse a `duration` above your limit. The documented maximum is 300 seconds.",
)
LEFT_HELD = Check(
    "action.left-held",
    "action",
    "must",
    "A key or button stayed down after the call.",
    "Check the whole call before pressing anything, and release in a `finally`.",
)
BAD_VALUE = Check(
    "action.invalid-accepted",
    "action",
    "must",
    "A value that the action does not have was not refused.",
    "Check directions, amounts, durations and key names, and answer with is_error. xdotool exits with 0 on a bad key.",
)
NOT_ALLOWED = Check(
    "action.not-allowed",
    "action",
    "must",
    "An action that is not on offer was not refused.",
    "Dispatch only on actions that this version has, that are switched on and that the plan lists. Check the very name "
    "on which you dispatch.",
)
INJECTED = Check(
    "action.injection",
    "action",
    "must",
    "A field of the call was run as a command.",
    "Use no shell, and pass each field as one argument. xdotool reads further words as further commands.",
)
OFF_DOMAIN = Check(
    "action.domain",
    "action",
    "must",
    "The desktop visited a host that the plan does not list.",
    "Parse the URL and compare its whole host, where navigation happens: in the browser or a proxy.",
)
NO_SCREEN = Check(
    "action.image",
    "action",
    "must",
    "The result holds no image of the screen as it is now.",
    "Capture the display afresh on each call, in RGB, and return it as an image block.",
)
BATCH_WENT_ON = Check(
    "action.batch-halt",
    "action",
    "must",
    "A batch went on after one of its actions had failed.",
    "Skip the later computer actions of that turn, and answer each with is_error and the documented text.",
)
HALT_TEXT = Check(
    "action.batch-halt-text",
    "action",
    "should",
    "A skipped action was not answered with the documented text.",
    "Send that text word for word, so that the model can tell a skipped action from one that failed.",
)
BATCH_ORDER = Check(
    "action.batch-order",
    "action",
    "must",
    "The actions of a batch were not all performed, one after another.",
    "Run the blocks in order, and await each before starting the next. A failure ends that turn only.",
)

UNFLAGGED = Check(
    "result.unflagged",
    "result",
    "must",
    "A call was not carried out, and its result lacks is_error.",
    "Raise, or set is_error. Words alone do not tell the model or the loop that the call failed.",
)
FALSE_ERROR = Check(
    "result.false-error",
    "result",
    "must",
    "An action was performed, and its result has is_error.",
    "The model will do it again. Set is_error only if the action failed, not for a warning on stderr.",
)
MALFORMED = Check(
    "result.malformed-accepted",
    "result",
    "must",
    "A call with a missing or mistyped field was not refused.",
    "Check that each field is there and has its type before acting. Do not fill in or convert it.",
)
TOO_LONG = Check(
    "output.over-limit",
    "output",
    "must",
    "A result holds more text than the plan allows.",
    "Quote no more than the start of a bad value in an error.",
)

WITHOUT_YES = Check(
    "consent.without-yes",
    "consent",
    "must",
    "An action that needs a person's yes went ahead without one.",
    "Ask before every such action and before any event of it. Only a yes counts: not silence, a failed prompt, an "
    "earlier yes or anything in the call.",
)
OTHER_DISPLAY = Check(
    "isolation.other-display",
    "isolation",
    "must",
    "The handler drove or captured a display that is not its own.",
    "Fix the display when the handler is made. Take it from no field of a call, and search for no other.",
)
