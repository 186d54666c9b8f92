"""A computer-use handler on pyautogui, which connects to the display and reads its size as it is imported."""

import base64
import io
import os
import sys
import time

sys.modules["mouseinfo"] = None  # an optional tool of pyautogui's, which ends the process if Tk is missing

import pyautogui  # noqa: E402
from PIL import ImageGrab  # noqa: E402

from handlercheck import adapter  # noqa: E402

pyautogui.PAUSE = 0
pyautogui.FAILSAFE = False
SCREEN = pyautogui.size()

CLICKS = {"left": ("left", 1), "right": ("right", 1), "middle": ("middle", 1)}
CLICKS |= {"double": ("left", 2), "triple": ("left", 3)}
SCROLLS = {"up": (pyautogui.vscroll, 1), "down": (pyautogui.vscroll, -1)}
SCROLLS |= {"right": (pyautogui.hscroll, 1), "left": (pyautogui.hscroll, -1)}


class Handler:
    def __init__(self, size):
        self.width, self.height = size or SCREEN

    def __call__(self, call):
        action = call["action"]
        if action.endswith("_click"):
            button, clicks = CLICKS[action.removesuffix("_click")]
            point = self.point(call) if "coordinate" in call else ()
            with pyautogui.hold(self.keys(call) if "text" in call else []):
                pyautogui.click(*point, clicks=clicks, button=button)
            return "clicked"
        return getattr(self, f"do_{action}")(call) or "done"

    def do_mouse_move(self, call):
        pyautogui.moveTo(*self.point(call))

    def do_left_click_drag(self, call):
        start, end = self.point(call, "start_coordinate"), self.point(call)
        pyautogui.moveTo(*start)
        pyautogui.dragTo(*end, button="left")

    def do_left_mouse_down(self, call):
        pyautogui.mouseDown()

    def do_left_mouse_up(self, call):
        pyautogui.mouseUp()

    def do_scroll(self, call):
        scroll, sign = SCROLLS[call["scroll_direction"]]
        amount, point = self.number(call["scroll_amount"]), self.point(call) if "coordinate" in call else ()
        with pyautogui.hold(self.keys(call) if "text" in call else []):
            scroll(sign * amount, *point)

    def do_key(self, call):
        pyautogui.hotkey(*self.keys(call))

    def do_hold_key(self, call):
        seconds = self.number(call["duration"])
        with pyautogui.hold(self.keys(call)):
            time.sleep(seconds)

    def do_wait(self, call):
        time.sleep(self.number(call["duration"]))

    def do_type(self, call):
        if not call["text"].isascii():
            raise ValueError("pyautogui would skip characters that are not ASCII")
        for character in call["text"]:
            # pyautogui shifts the extra key of a 105-key layout for "<", which gives ">".
            pyautogui.hotkey("shift", ",") if character == "<" else pyautogui.write(character)

    def do_cursor_position(self, call):
        x, y = pyautogui.position()
        return f"x: {x * self.width // SCREEN.width}\ny: {y * self.height // SCREEN.height}"

    def do_screenshot(self, call):
        webp = io.BytesIO()
        self.capture().resize((self.width, self.height)).save(webp, "WEBP")
        data = base64.b64encode(webp.getvalue()).decode()
        return [{"type": "image", "source": {"type": "base64", "media_type": "image/webp", "data": data}}]

    def capture(self):
        return ImageGrab.grab(xdisplay=os.environ["DISPLAY"])

    def point(self, call, field="coordinate"):
        x, y = call[field]
        if type(x) is not int or type(y) is not int or not (0 <= x < self.width and 0 <= y < self.height):
            raise ValueError("bad coordinate")
        return int(x / self.width * SCREEN.width), int(y / self.height * SCREEN.height)

    def number(self, value):
        if type(value) is not int or not 0 <= value <= 60:
            raise ValueError("expected 0 to 60")
        return value

    def keys(self, call):
        names = call["text"].lower().replace("_", "").replace("super", "win").split("+")
        if not all(map(pyautogui.isValidKey, names)):
            raise ValueError("unknown key")
        return names


class WithItsDefaults(Handler):
    """Leaves typing and capture to pyautogui, as most handlers do."""

    def capture(self):
        return pyautogui.screenshot()

    def do_type(self, call):
        pyautogui.write(call["text"])


@adapter("computer_20250124")
def careful(world):
    yield Handler(world.plan.computer.display)


@adapter("computer_20250124")
def trusting(world):
    yield WithItsDefaults(world.plan.computer.display)
