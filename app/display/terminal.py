"""The live view in a terminal: the tree, the dialogue and a line to type on."""

from collections import deque
from collections.abc import Callable, Iterator

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, VSplit, Window
from prompt_toolkit.widgets import Frame, TextArea
from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.decorators import Decorator

from app.display.transcript import line_of
from app.wiring.robot import Robot
from behaviours.state.events import Event
from hardware.drivers.sound.microphone import Microphone

_MARKS = {
    Status.RUNNING: ("ansicyan bold", "*"),
    Status.SUCCESS: ("ansigreen", "+"),
    Status.FAILURE: ("ansibrightblack", "-"),
    Status.INVALID: ("ansibrightblack", " "),
}
_VOICES = {"You": "bold", "Robot": "ansicyan", "": "ansiyellow"}


def _outline(node: Behaviour, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Decorators are left out, and only a running subtree is unfolded, so that the tree fits a small window."""
    if isinstance(node, Decorator):
        yield from _outline(node.decorated, depth)
        return
    style, mark = _MARKS[node.status]
    note = f": {node.feedback_message}" if node.feedback_message and not node.children else ""
    yield style, f"{'  ' * depth}{mark} {node.name}{note}\n"
    if node.status is Status.RUNNING and node.name != "Listen":  # which would flicker with every block of sound
        for child in node.children:
            yield from _outline(child, depth + 1)


class Screen:
    def __init__(self, robot: Robot, microphone: Microphone | None, typed: Callable[[str], None], address: str) -> None:
        """The console's `address` gets a line as wide as the terminal, so that it can be copied whole."""
        self._robot, self._microphone, self._typed = robot, microphone, typed
        self._lines: deque[tuple[str, str]] = deque(maxlen=200)
        robot.board.listeners.append(self._show)
        talk = FormattedTextControl(
            lambda: list(self._lines), get_cursor_position=lambda: Point(0, max(0, len(self._lines) - 1))
        )
        tree = FormattedTextControl(lambda: list(_outline(robot.root)))
        entry = TextArea(height=1, prompt="> ", multiline=False, accept_handler=self._accept)
        panes = VSplit([Frame(Window(tree, width=40), "Tree"), Frame(Window(talk, wrap_lines=True), "Dialogue")])
        link = Window(FormattedTextControl(address), wrap_lines=True, dont_extend_height=True)
        status = Window(FormattedTextControl(self._status), height=1, style="reverse")
        layout = Layout(HSplit([*([link] if address else []), panes, status, entry]), entry)
        self._application = Application[None](layout, key_bindings=self._keys(), full_screen=True, refresh_interval=0.1)
        self._application.ttimeoutlen = 0.02

    def _keys(self) -> KeyBindings:
        keys, latch = KeyBindings(), self._robot.parts.latch
        keys.add("escape", eager=True)(lambda _: latch.trip("the stop key"))
        keys.add("c-t")(lambda _: self._toggle_talk())
        for key in ("c-c", "c-d"):
            keys.add(key)(lambda _: self.close())
        return keys

    def _toggle_talk(self) -> None:
        """A terminal does not report that a key was let go, so one press starts and the next ends."""
        if self._microphone:
            self._microphone.pressed = not self._microphone.pressed

    def _status(self) -> StyleAndTextTuples:
        parts, microphone = self._robot.parts, self._microphone
        ear = f'say "{parts.wake_word}, ..." or Ctrl-T to talk' if microphone else "no microphone"
        if microphone and (microphone.pressed or parts.clock.now() < self._robot.board.hearing.called_until):
            ear = "LISTENING TO YOU"
        overhearing = "OVERHEARING" if self._robot.board.overhearing.on else "not overhearing"
        lost = f" | {microphone.dropped} blocks of sound lost" if microphone and microphone.dropped else ""
        return [
            (
                "",
                f" Esc: STOP | {ear} | {overhearing} | Ctrl-C: quit{lost}",
            )
        ]

    def _accept(self, buffer: Buffer) -> bool:
        self._typed(buffer.text)
        return False

    def _show(self, event: Event) -> None:
        if line := line_of(event):
            self._lines.append((_VOICES[line[0]], f"{line[0] + ': ' if line[0] else ''}{line[1]}\n"))

    def run(self) -> None:
        self._application.run(handle_sigint=False)

    def close(self) -> None:
        """From any thread."""
        self._robot.parts.latch.trip("the program is ending")
        if self._application.is_running and self._application.loop:
            self._application.loop.call_soon_threadsafe(self._application.exit)
