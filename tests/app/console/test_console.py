"""The console in a real browser, against the real command."""

import json
import re
import subprocess
from contextlib import closing, contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import soundfile
import yaml
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from app.viewer.server import Server
from tests.support.browser import chromium
from tests.support.playing import HEEDFUL, heedful

QUIET = ["--set", "sound.microphone=null", "--set", "sound.speaker=null"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory, voice):
    speech, path = voice.synthesise("Pick up the bottle."), tmp_path_factory.mktemp("sound") / "speech.wav"
    soundfile.write(path, [*[0] * speech.rate, *speech.samples * 0.5, *[0] * 9 * speech.rate], speech.rate)
    microphone = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={path}",
    ]
    with chromium(*microphone) as opened:
        yield opened


@contextmanager
def console(browser, home, *arguments):
    command = [*HEEDFUL, "--home", home, *QUIET, *arguments]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    try:
        with closing(browser.new_page(viewport={"width": 1366, "height": 768})) as page:
            errors = []
            page.on("pageerror", lambda error: errors.append(error))
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto(re.search(r"http\S+", process.stdout.readline())[0])
            expect(page.locator("#mode")).to_have_text(re.compile("running|replay"))
            yield page
            assert not errors
    finally:
        process.terminate()
        assert process.wait(20) is not None


def tell(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def says(page, text):
    expect(page.locator("#lines")).to_contain_text(text)


def running(page, name):
    expect(page.locator(f'#tree li.R[data-name="{name}"]')).to_be_visible()


def place(page, name):
    return page.evaluate("async (name) => (await import('./scene.js')).placeOf(name)", name)


def test_a_question_a_motion_a_pause_a_stop_and_their_replay(browser, tmp_path):
    with console(browser, tmp_path, "run", "--record", tmp_path / "run.jsonl") as page:
        tell(page, "put the cup on the box")
        says(page, "Which box")
        running(page, "Confirm")
        expect(page.locator("#why")).to_contain_text("put the cup on the blue box")
        expect(page.locator("#picture")).to_contain_text("green box")
        before = place(page, "cup")
        tell(page, "the green one")
        running(page, "Move")
        page.click("#pause")
        expect(page.locator("#mode")).to_have_text("paused")
        page.click("#pause")
        says(page, "Done and checked")
        assert abs(place(page, "cup")[0] - before[0]) > 30
        tell(page, "lift the duck")
        running(page, "Move")
        page.click("#stop")
        running(page, "Stopped")
        page.click("#reset")
        says(page, "Ready.")
    with console(browser, tmp_path, "replay", tmp_path / "run.jsonl") as page:
        page.press("#scrub", "End")
        says(page, "Which box")
        says(page, "STOPPED")
        expect(page.locator("#lines")).not_to_contain_text("duck")  # the stop came before the privacy filter
        page.press("#scrub", "Home")
        page.press("#scrub", "ArrowRight")
        expect(page.locator("#moment")).to_contain_text("tick 2 of")
        expect(page.locator("#lines")).to_be_empty()


def test_editing_teaching_forgetting_breaking_and_talking(browser, tmp_path):
    with console(browser, tmp_path, "run", "--dry-run") as page:
        tell(page, "lift the <img src=x onerror=alert(1)>")
        says(page, "<img src=x onerror=alert(1)>")
        assert page.locator("#lines img").count() == 0
        tell(page, "never mind")

        page.select_option("#shape", "teddy")
        page.click("#add")
        expect(page.locator("#picture")).to_contain_text("teddy")
        page.mouse.click(*place(page, "bowl"))
        page.click("#remove")
        expect(page.locator("#picture")).not_to_contain_text("bowl")
        page.fill("#verb", "swish")
        x, y = place(page, "cup")
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 60, y - 20, steps=8)
        page.mouse.up()
        expect(page.locator("#memory")).to_contain_text("swish")
        page.click("#memory button")
        expect(page.locator("#memory")).not_to_contain_text("swish")

        with page.expect_download() as download:
            page.click("#save")
        saved = yaml.safe_load(download.value.path().read_text())
        assert {thing["id"] for thing in saved["objects"]} == {
            "cup",
            "green box",
            "blue box",
            "duck",
            "teddy 1",
        }
        (tmp_path / "scene.json").write_text(json.dumps({"objects": saved["objects"][:1]}))
        page.set_input_files("#file", tmp_path / "scene.json")
        expect(page.locator("#picture text")).to_have_count(1)

        page.click('li[data-name="Converse"] > .row .node')
        page.click('li[data-name="Exchange"] > .row .dot')
        tell(page, "rotate the cup")
        expect(page.locator("#mode")).to_have_text("paused")
        running(page, "Look")
        page.click("#step")
        running(page, "Interpret")
        page.click('li[data-name="Exchange"] > .row .dot')
        page.click("#pause")
        says(page, "Done and checked: turn the cup")

        page.click("#hold", delay=3500)
        says(page, "I see no bottle.")


@pytest.fixture
def server():
    with closing(Server(0, lambda connection: connection.send("hello"))) as server:
        yield server


def test_only_its_own_page_with_the_token_may_connect(server):
    page, socket = f"http://127.0.0.1:{server.bound[1]}", server.address.replace("http", "ws").replace("/?", "/socket?")
    assert server.bound[0] == "127.0.0.1"
    with connect(socket, origin=page, proxy=None) as connection:
        assert connection.recv() == "hello"
    for address, origin in (
        (socket[:-1], page),
        (socket.partition("?")[0], page),
        (socket, "http://localhost:1"),
        (socket, "null"),
    ):
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin=origin, proxy=None).recv()
    for request in (
        Request(page),
        Request(f"{page}/../server.py"),
        Request(server.address, headers={"Host": "rebound.invalid:80"}),
    ):
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(request)


def test_a_recording_holds_no_overheard_words_and_a_bad_one_is_named(tmp_path):
    lines = '{"say": "my doctor said zorvex"}\n{"say": "Robot, rotate the cup"}\n'
    heedful(tmp_path, "run", "--json", "--dry-run", "--record", tmp_path / "run", input=lines, check=True)
    text = (tmp_path / "run").read_text()
    assert ("rotate the cup" in text, "zorvex" in text) == (True, False)
    assert "journal.jsonl: not a recording" in heedful(tmp_path, "replay", tmp_path / "journal.jsonl").stderr


def test_an_experimenter_runs_a_trial(browser, tmp_path):
    with console(browser, tmp_path, "run", "--dry-run", "--participant", "P03") as page:
        page.click("#next")
        expect(page.locator("#trial")).to_contain_text("Now: trial 1")
        page.select_option("#intended-object", label="cup")
        page.select_option("#intended-landmark", label="blue box")
        page.click("#intend")
        tell(page, "put the cup on the box")
        says(page, "Which box")
        page.click("[data-override=act]")
        says(page, "Done and checked: put the cup on the blue box")
        page.click("[data-mark=done]")
        says(page, "Ended trial 1")
    (episode,) = json.loads(next(tmp_path.rglob("000001.json")).read_text())["episodes"]
    assert (episode["outcome"], episode["override"], episode["questions"]) == ("right", "act", 1)
