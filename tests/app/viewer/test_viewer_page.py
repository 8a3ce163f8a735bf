"""The viewer in a real browser."""

import subprocess
import threading
from contextlib import contextmanager

from playwright.sync_api import expect
from py_trees.behaviour import Behaviour
from py_trees.behaviours import Success
from py_trees.blackboard import Blackboard
from py_trees.common import Access, Status
from py_trees.composites import Sequence
from py_trees.decorators import Inverter
from py_trees.trees import BehaviourTree

import heedful
from tests.support.browser import chromium
from tests.support.playing import HEEDFUL

MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60_000)


class Count(Behaviour):
    def __init__(self):
        super().__init__("Count")
        self.board = self.attach_blackboard_client()
        self.board.register_key("count", Access.WRITE)
        self.board.count = 0

    def update(self):
        self.board.count += 1
        self.feedback_message = f"{MARKUP} {self.board.count}"
        return Status.RUNNING if self.board.count < 3 else Status.SUCCESS


@contextmanager
def replaying(home, recording):
    with subprocess.Popen([*HEEDFUL, "--home", home, "replay", recording], stdout=subprocess.PIPE, text=True) as replay:
        try:
            yield replay
        finally:
            replay.terminate()


def test_status_blackboard_step_breakpoint_pause_and_replay(tmp_path):
    Blackboard.clear()
    Blackboard.set("markup", MARKUP)
    tree = BehaviourTree(Sequence("Root", True, [Count(), Inverter("Not", Success(MARKUP))]))
    with chromium() as browser:
        page = browser.new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        count = page.locator("#blackboard tr", has_text="/count").locator("td")
        with heedful.view(tree, record=tmp_path / "run", paused=True) as viewer:
            ticking = threading.Thread(target=tree.tick_tock, args=[20], daemon=True)
            ticking.start()
            page.goto(viewer.address)
            expect(count).to_have_text(["/count", "0", "Count", ""])
            page.click("#step")
            expect(page.locator('li.R[data-name="Count"] .note')).to_have_text(f"{MARKUP} 1")
            expect(page.locator('li[data-name="Count"] .keys')).to_have_text("writes /count")
            page.click('li[data-name="Not"] > .row .dot')
            page.click("#pause")
            expect(page.locator("#mode")).to_have_text("paused before Not")
            expect(count.nth(1)).to_have_text("3")
            page.click("#step")
            expect(page.locator('li.F[data-name="Not"]')).to_be_visible()
            assert page.locator("img").count() == 0
            page.click('li[data-name="Not"] > .row .dot')
            page.click("#pause")
            expect(count.nth(1)).not_to_have_text("3")
            expect(page.locator("#mode")).to_have_text("running")
            page.click("#pause")
            expect(page.locator("#mode")).to_have_text("paused")
            tree.interrupt()
        ticking.join(20)
        expect(page.locator("#mode")).to_contain_text("not connected")

        with replaying(tmp_path, tmp_path / "run") as replay:
            page.goto(replay.stdout.readline().split()[-1])
            expect(count.nth(1)).to_have_text("0")
            page.press("#scrub", "ArrowRight")
            expect(page.locator('li.R[data-name="Count"] .note')).to_have_text(f"{MARKUP} 1")
            page.press("#scrub", "End")
            expect(page.locator('li.F[data-name="Not"]')).to_be_visible()
            page.press("#scrub", "Home")
            page.click("#play")
            expect(page.locator("#moment")).not_to_contain_text("tick 0 of")
    Blackboard.clear()
    assert not errors
