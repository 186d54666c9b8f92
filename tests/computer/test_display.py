"""The display on a real Xvfb: what it records, and that nothing of it is left behind."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from PIL import ImageGrab
from Xlib import X
from Xlib.display import Display as Client
from Xlib.protocol.event import KeyPress, KeyRelease

from handlercheck.computer import pattern
from handlercheck.computer.display import open_display
from handlercheck.computer.keys import from_keysym
from handlercheck.computer.trace import Trace
from handlercheck.computer.xvfb import NUMBERS, xvfb
from handlercheck.errors import Unusable

SIZE = (640, 400)


@pytest.fixture(scope="module")
def shared():
    with open_display(SIZE) as display:
        yield display


@pytest.fixture
def display(shared):
    shared.reset()
    return shared


@pytest.fixture
def client(display):
    client = Client(display.server.name)
    yield client
    client.close()


def xdotool(display, *words):
    subprocess.run(["xdotool", *words], env={"DISPLAY": display.server.name, "LANG": "C.UTF-8"}, check=True)
    trace = Trace(display.home)
    trace.follow(display.events())
    return trace


def test_the_screen_holds_the_pattern_and_can_be_repainted(display):
    for _ in range(2):
        before = display.blue
        display.repaint()
        assert display.blue != before
        assert ImageGrab.grab(xdisplay=display.server.name).tobytes() == pattern.render(SIZE, display.blue).tobytes()


def test_a_click_is_seen_with_its_place_and_modifiers(display):
    [click] = xdotool(display, "mousemove", "0", "399", "keydown", "ctrl", "click", "3", "keyup", "ctrl").clicks
    assert (click.at, click.button, click.modifiers, click.released) == ((0, 399), 3, {"ctrl"}, True)


def test_text_on_borrowed_keys_is_read_with_the_map_of_its_moment(display):
    text = "aB<é жЖ 日本 🙂\t\n"
    assert xdotool(display, "type", "--delay", "0", text).typed == text


@pytest.mark.parametrize("keysym", [0xC9, 0xE9, 0x6D6, 0x1B1, 0x1000416], ids=hex)
def test_a_lone_keysym_is_read_as_the_server_expands_it(display, client, keysym):
    client.change_keyboard_mapping(8, [(keysym,)])
    client.xtest_fake_input(X.KeyPress, 8)
    client.xtest_fake_input(X.KeyRelease, 8)
    [[unshifted, *_]] = client.get_keyboard_mapping(8, 1)
    client.change_keyboard_mapping(8, [(X.NoSymbol,)])
    client.sync()
    assert display.events()[0].text == from_keysym(unshifted)


def test_events_that_the_server_has_not_yet_read_are_not_missed(display, client):
    for x in range(200):
        client.xtest_fake_input(X.MotionNotify, x=x, y=1)
        client.flush()
        assert [event.at for event in display.events()] == [(x, 1)]


def test_a_key_sent_straight_to_the_window_is_seen(display, client):
    window = client.get_input_focus().focus
    place = {"root": client.screen().root, "window": window, "child": X.NONE, "same_screen": 1, "time": 0}
    place |= dict.fromkeys(("root_x", "root_y", "event_x", "event_y"), 0)
    for kind in (KeyPress, KeyRelease):
        window.send_event(kind(detail=client.keysym_to_keycode(ord("q")), state=X.ShiftMask, **place))
    client.sync()
    assert [(event.kind, event.text) for event in display.events()] == [("keydown", "Q"), ("keyup", "")]


def test_a_held_key_does_not_repeat(display):
    assert xdotool(display, "keydown", "a", "sleep", "0.8", "keyup", "a").typed == "a"


def test_reset_releases_and_unlocks_everything(display, client):
    xdotool(display, "key", "Caps_Lock", "Num_Lock", "keydown", "shift+b", "mousedown", "2", "mousemove", "1", "1")
    display.reset()
    pointer = client.screen().root.query_pointer()
    assert (pointer.mask, (pointer.root_x, pointer.root_y), any(client.query_keymap())) == (0, display.home, False)
    assert display.events() == []


def test_the_number_is_nobody_elses_and_nothing_is_left():
    with xvfb(SIZE) as server:
        assert server.number in NUMBERS
        assert server.socket.is_socket()
    assert not server.taken


def test_the_server_ends_when_the_suite_is_killed():
    script = "from handlercheck.computer.xvfb import *\nwith xvfb((64, 64)) as s: print(s.socket, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], text=True, start_new_session=True, **pipes) as suite:
        socket = suite.stdout.readline().strip()
        [server] = [each for each in psutil.Process(suite.pid).children(recursive=True) if each.name() == "Xvfb"]
        assert os.path.exists(socket)
        os.killpg(suite.pid, signal.SIGKILL)
    deadline = time.monotonic() + 30
    while server.is_running() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not server.is_running()
    assert not os.path.exists(socket)


def test_a_server_that_will_not_start_is_explained(tmp_path, monkeypatch):
    (tmp_path / "Xvfb").write_text("#!/bin/sh\necho no fonts >&2\n")
    (tmp_path / "Xvfb").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unusable, match="no fonts"), xvfb(SIZE):
        pass
