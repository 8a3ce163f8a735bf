"""The cost of judging an answer; and simulated tours in crowd noise, where visitors walk off at any time."""

from pathlib import Path
from statistics import median

import numpy as np

from app.config.documents import read_as
from behaviours.state.events import Asked, Presenting
from benchmarks.measuring import fresh_robot, seconds
from hardware.devices.audio import Sound
from learning.dialogues.tour import Tour
from learning.user_goals.evidence import HINT, observe
from sim.people.crowds import Crowd
from sim.physics.floor_plan import Walker
from tests.support.playing import Player

_TOURS, _LEAVES = 200, 1 / 150  # a visitor's chance of walking off in each second


def _cost(person: Player, crowd: Crowd) -> None:
    parts, hearing, judging = person.robot.parts, [], []
    for answer in [crowd.answer(index) for index in range(30)]:
        hearing.append(seconds(parts.hearing.whole, answer.audio, HINT))
        heard = parts.hearing.whole(answer.audio, HINT)
        judging.append(seconds(lambda *given: parts.mind.network.judge(observe(*given)), heard, answer.scan))
    ours, theirs = 1000 * median(judging), 1000 * median(hearing)
    print(f"  judging {ours:.1f} ms, recognising {theirs:.0f} ms: it adds {ours / theirs:.1%}")


def _tour(person: Player, crowd: Crowd, rng: np.random.Generator, audiences: list[bool]) -> None:
    robot, room, visitor = person.robot, person.robot.sim.room, Walker(np.array([1.3, 0]), follows=True)
    room.people = [visitor, *(Walker(rng.uniform([2.5, -2], [3.5, 2])) for _ in range(3))]
    seen = len(person.events)

    def stroll() -> None:
        nonlocal seen
        if visitor.follows and rng.random() < _LEAVES * person.script.step:
            visitor.follows, visitor.way = False, [np.array([4.6, 2.6])]
        for other in room.people[1:]:
            other.way = other.way or [rng.uniform([-2, -2.5], [3.6, 2.2])]
        if any(isinstance(event, Presenting) for event in person.events[seen:]):
            audiences.append(np.linalg.norm(visitor.at - room.pose()[:2]) < 1.7)
        seen = len(person.events)

    person.script.each_tick, robot.touring.look_after = stroll, 0
    person.send(wait=1)
    while robot.board.dialogue.asking and isinstance(person.events[-1], Asked):
        asked, there = person.events[-1], visitor.follows
        word = rng.choice(["yes", "no"], p=[0.8, 0.2]) if there else rng.choice(["yes", "yes", "no", "other"])
        robot.board.hearing.inbox.append(Sound(crowd.sound(str(word), distant=not there)))
        robot.touring.look_after = np.inf
        person.script.run()
        if robot.board.dialogue.asking and next(e for e in reversed(person.events) if isinstance(e, Asked)) is asked:
            person.send(wait=21)


def main() -> None:
    rng, audiences = np.random.default_rng(9), []
    with fresh_robot(dry_run=True, settings=("concepts.overhear=false",)) as person:
        crowd = Crowd(person.robot.parts.table, rng)
        _cost(person, crowd)
        person.robot.board.tour, person.script.step = read_as(Tour, Path("examples/tour.yaml")), 0.1
        for _ in range(_TOURS):
            _tour(person, crowd, rng, audiences)
    print(f"  {_TOURS} tours: {len(audiences)} exhibits presented, {len(audiences) - sum(audiences)} of them to nobody")
