"""Settings of the link to ROS. Their defaults and meanings are in config.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from hardware.runtime.config_model import Checked

Name = Annotated[str, Field(pattern=r"^/?[A-Za-z_][\w/]*$", max_length=200)]


class RosSettings(Checked):
    host: Annotated[str, Field(pattern=r"^[\w.-]+$")]
    port: Annotated[int, Field(ge=1, le=65535)]
    version: Literal[1, 2]
    stale: Annotated[float, Field(ge=0.05, le=1)]
    joint_states: Name
    arm: Name | None
    gripper: Name
    colour: Name
    depth: Name
    camera_info: Name
    scan: Name | None
    velocity: Name | None
    stamped_velocity: bool
    odometry: Name
    touch: Name | None
    head: Name | None
    commands: Name | None
    events: Name | None
