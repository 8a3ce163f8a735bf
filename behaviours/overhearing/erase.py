"""Carries out "stop listening" and "forget that"."""

from behaviours.overhearing.background import Background
from behaviours.state.events import Forgot
from hardware.runtime.errors import Problem
from hardware.runtime.jobs import Handle

REMEMBERED = 300.0  # seconds for which "that" can mean the last talk


class Erase(Background[bool]):
    """Drops the open conversation. Told to forget, it also erases what was last written. It speaks only afterwards."""

    reads = ("dialogue",)
    writes = ("overhearing", "speech")

    def start(self) -> Handle[bool]:
        board, parts = self.board, self.parts
        self._erasing = board.overhearing.wishes.popleft() == "erase"
        is_open = board.overhearing.last_heard is not None
        dropped, board.overhearing.dropped = board.overhearing.dropped, False
        unwritten = dropped or bool(board.dialogue.exchange and board.dialogue.exchange.off_the_record)
        recent = board.dialogue.talk_ended is not None and parts.clock.now() < board.dialogue.talk_ended + REMEMBERED
        keepers, since, kept = board.keepers if recent else [], board.dialogue.talk_began, board.overhearing.last_kept

        def erase_written() -> int:
            parts.mind.discourse.last_talk = None
            if not self._erasing:
                return 0
            count = parts.mind.memory.forget("conversation", kept) if kept else 0
            if recent and not (is_open or kept):  # "that" is then the last thing that was said to the robot
                count += bool(parts.mind.take_back())
            try:
                return count + sum(keeper.erase(since) for keeper in keepers)
            except OSError as error:
                raise Problem(f"{error.filename}: {error.strerror}") from None

        def erase() -> bool:
            if is_open:
                parts.attention.forget()
            return bool(parts.thinker.wait_for(erase_written)) or is_open or unwritten

        return parts.attender.start(erase)

    def finish(self, result: bool) -> None:
        if result:
            self.board.emit(Forgot("a conversation", "I was told to"))
        if self._erasing:
            self.board.overhearing.last_kept = None
            self.board.say("Forgotten." if result else "I have nothing from the last five minutes to forget.")
        else:
            self.board.say("I will listen only when I am called, and write down nothing that you say.")

    def fail(self, reason: str) -> None:
        super().fail(reason)
        self.board.say("I could not erase that. It is still written down.")
