"""The suite's own screen: painted with the pattern, listening to input, and put back in order between cases."""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from Xlib import XK, X, display

from handlercheck.computer import pattern
from handlercheck.computer.events import WHEEL, Event, Point, Size
from handlercheck.computer.recorder import Recorder
from handlercheck.computer.xvfb import Server, xvfb

RED, GREEN, BLUE = 0xFF0000, 0x00FF00, 0x0000FF


class Display:
    def __init__(self, server: Server, control: display.Display, recorder: Recorder, blue: int) -> None:
        self.server, self.blue = server, blue
        self._control, self._recorder = control, recorder
        screen = control.screen()
        self.size: Size = (screen.width_in_pixels, screen.height_in_pixels)
        self._root = screen.root
        self._canvas = self._root.create_pixmap(*self.size, screen.root_depth)
        self._paint(RED, pattern.ramp(self.size[0]), (self.size[0], 1))
        self._paint(GREEN, pattern.ramp(self.size[1]), (1, self.size[1]))
        self._fill(BLUE, foreground=blue)
        self._window = self._root.create_window(
            0, 0, *self.size, 0, screen.root_depth, background_pixmap=self._canvas, override_redirect=True
        )
        self._window.map()
        self._window.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        control.change_keyboard_control(auto_repeat_mode=X.AutoRepeatModeOff)  # or a slow machine would type twice
        self.reset()

    @property
    def home(self) -> Point:
        """Where the pointer rests when a case begins: in no corner, and on no point that a case names."""
        return self.size[0] * 13 // 29, self.size[1] * 17 // 31

    def events(self, wait_s: float = 0) -> list[Event]:
        """What has come in since the last call. With `wait_s`, wait up to that long for something."""
        if wait_s:
            self._recorder.wait(wait_s)
        events = self._recorder.drain()
        while self._control.pending_events():  # every client is told of each change to the keyboard map
            self._control.next_event()
        return events

    def repaint(self) -> None:
        """Change the picture, so that an earlier screenshot can be told from a new one."""
        self.blue = next(blue for blue in pattern.BLUES if blue != self.blue)
        self._fill(BLUE, foreground=self.blue)
        self._window.change_attributes(background_pixmap=self._canvas)
        self._window.clear_area()
        self._control.sync()

    def reset(self) -> None:
        """Release what the last case left held or locked, and send the pointer home."""
        fake, state = self._control.xtest_fake_input, self._root.query_pointer().mask
        for byte, bits in enumerate(self._control.query_keymap()):
            for bit in range(bits.bit_length()):
                if bits >> bit & 1:
                    fake(X.KeyRelease, 8 * byte + bit)
        for button in range(1, max(WHEEL.values()) + 1):
            fake(X.ButtonRelease, button)
        for mask, keysym in ((X.LockMask, XK.XK_Caps_Lock), (X.Mod2Mask, XK.XK_Num_Lock)):
            if state & mask:
                fake(X.KeyPress, self._control.keysym_to_keycode(keysym))
                fake(X.KeyRelease, self._control.keysym_to_keycode(keysym))
        fake(X.MotionNotify, x=self.home[0], y=self.home[1])
        self.events()

    def _paint(self, planes: int, levels: bytes, size: Size) -> None:
        tile = self._root.create_pixmap(*size, 24)
        pixels = struct.pack(f"={len(levels)}I", *(level * 0x010101 for level in levels))
        tile.put_image(tile.create_gc(), 0, 0, *size, X.ZPixmap, 24, 0, pixels)
        self._fill(planes, fill_style=X.FillTiled, tile=tile)

    def _fill(self, planes: int, **style: Any) -> None:
        brush = self._canvas.create_gc(plane_mask=planes, **style)
        self._canvas.fill_rectangle(brush, 0, 0, *self.size)
        brush.free()


@contextmanager
def open_display(size: Size, blue: int = pattern.BLUES[0]) -> Iterator[Display]:
    with ExitStack() as stack:
        server = stack.enter_context(xvfb(size))
        control = display.Display(server.name)
        stack.callback(control.close)
        recorder = Recorder(control)
        stack.callback(recorder.close)
        yield Display(server, control, recorder, blue)
