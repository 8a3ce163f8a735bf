# A PA-10 behind a ROS 1 controller, with its BarrettHand on a serial port and a RealSense. See docs/hardware.md.
robot: real
arm:
  hand_speed: 0.05   # for the first motions
arms:
  pa10:
    names: [S1, S2, S3, E1, E2, W1, W2]   # as /joint_states has them
    lengths: [0.317, 0.45, 0.48, 0.07]    # measure the forearm: some arms have 0.5
ros:
  version: 1
  arm: /arm_controller/follow_joint_trajectory
hand:
  port: /dev/ttyUSB0
table: {x: [0.25, 0.95], y: [-0.55, 0.55]}
person: {at: [1.3, 0], radius: 0.2}
keep_out:
  - {x: [0.9, 1.1], y: [0.4, 0.6]}   # the camera's stand
