"""What a browser may ask of the robot. Each order is carried out between two ticks."""

from typing import Annotated, Literal

import numpy as np
import yaml
from pydantic import Field, TypeAdapter, ValidationError

from app.config.documents import load_yaml
from app.console.debugger import Debugger
from app.studies.controls import Controls
from app.studies.participant_session import ParticipantSession
from app.wiring.robot import Robot
from hardware.body.settings import Channel
from hardware.runtime.config_model import Checked
from hardware.runtime.errors import Problem, explain
from learning.store.database import KINDS
from perception.speech.utterance import LONGEST_TEXT
from sim.people.demonstrator import Showing
from sim.scene.description import Prop, Scene, Shape
from sim.scene.random_scenes import USUAL_SIZES


class Say(Checked):
    do: Literal["say"]
    text: Annotated[str, Field(max_length=LONGEST_TEXT)]


class Press(Checked):
    do: Literal["stop", "reset", "enable", "touch", "talk", "hush", "pause", "resume", "step", "save"]


class Break(Checked):
    do: Literal["break"]
    node: Annotated[int, Field(ge=0)]


class Forget(Checked):
    do: Literal["forget"]
    kind: str
    name: str | None


class Add(Checked):
    do: Literal["add"]
    shape: Shape
    colour: tuple[Channel, Channel, Channel]


class PlaceObject(Checked):
    """With no place, the object is taken away."""

    do: Literal["place"]
    object: str
    at: tuple[float, float] | None


class Demonstrate(Showing):
    do: Literal["demonstrate"]
    verb: Annotated[str, Field(min_length=1, max_length=100)]


class Load(Checked):
    do: Literal["load"]
    name: str
    text: str


class Study(Controls):
    do: Literal["study"]


Order = Study | Say | Press | Break | Forget | Add | PlaceObject | Demonstrate | Load
_ORDERS: TypeAdapter[Order] = TypeAdapter(Annotated[Order, Field(discriminator="do")])


def read_order(text: str) -> Order:
    try:
        return _ORDERS.validate_json(text)
    except ValidationError as error:
        raise explain(error, "console") from None


def saved_scene(robot: Robot) -> str:
    return yaml.safe_dump(
        robot.sim.world.scene().model_dump(mode="json", exclude_none=True), default_flow_style=None, sort_keys=False
    )


def _edit(order: Add | PlaceObject | Load, robot: Robot) -> None:
    world = robot.sim.world
    if isinstance(order, PlaceObject) and (robot.board.motion.moving or robot.parts.performer.held()):
        raise Problem("Wait until the arm has put its load down before you change the table.")
    if isinstance(order, Load):
        try:
            robot.lay(Scene.model_validate(load_yaml(order.text, order.name)))
        except ValidationError as error:
            raise explain(error, order.name) from None
    elif isinstance(order, Add):
        taken = {body.prop.id for body in world.bodies}
        name = next(name for number in range(1, 200) if (name := f"{order.shape} {number}") not in taken)
        world.add(
            Prop(
                id=name,
                shape=order.shape,
                colour=order.colour,
                size=USUAL_SIZES[order.shape],
                at=world.scene().free_spot(world.table),
            )
        )
    elif order.at:
        world.set_down(world.body(order.object), np.array(order.at))
    else:
        world.remove(world.body(order.object))
    robot.board.scene.glance = True


def carry_out(order: Order, robot: Robot, debugger: Debugger, session: ParticipantSession | None) -> None:
    """Raises Problem."""
    match order:
        case Study():
            order.work(session)
        case Say():
            robot.type_in(order.text)
        case Break():
            debugger.toggle(order.node)
        case Forget(kind=kind, name=name) if kind in KINDS:
            robot.forget(kind, name)
        case Demonstrate():
            robot.sim.partner.prepare(order)
            robot.type_in(f"watch me: this is {order.verb}")
        case Add() | PlaceObject() | Load():
            _edit(order, robot)
        case Press(do="talk" | "hush") if robot.parts.microphone:
            robot.parts.microphone.pressed = order.do == "talk"
        case Press(do="pause" | "resume" | "step"):
            getattr(debugger, order.do)()
        case Press(do="reset"):
            robot.parts.latch.request_reset()
        case Press(do="touch" | "enable"):
            getattr(robot, order.do)()
