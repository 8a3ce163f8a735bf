# heedful's settings, with their defaults. Your own file (--config FILE) holds only what you change,
# and --set KEY=VALUE changes one setting for one run. Units are metres, radians and seconds.

# sim: the arm of `arm.model` in PyBullet. sim-panda: the Franka Panda in PyBullet. real: see docs/hardware.md.
robot: sim

# The table top. The origin is the arm's base; x points at the person, and y is the robot's left.
table:
  x: [0.25, 0.95]
  y: [-0.55, 0.55]

# No part of the arm or its load enters the upright cylinder where the person stands, or a keep-out zone.
# One that lies wholly more than 5 m from the arm's base is refused, as it is probably not in metres.
person: {at: [1.3, 0], radius: 0.2}
keep_out: []   # boxes, such as {x: [0.3, 0.5], y: [0.3, 0.6], z: [0, 0.4]}; with no z, at any height

arm:
  model: pa10        # one of `arms`
  driver: ros        # for `robot: real`: the action ros.arm, or your own arm and hand as MODULE:NAME
  hand_speed: 0.25   # the fastest that any part of the hand moves; 0.25 is also the most allowed
  clearance: 0.005   # the least distance that a plan keeps from other objects

# Add your own by its URDF. `parked` points the flange down, behind what the camera watches, and the `locked` joints,
# counted from 1, stay parked. `turn` is the angle about the flange's z from its x to the line of the fingers' closing.
arms:
  pa10:
    lengths: [0.317, 0.45, 0.48, 0.07]   # base to shoulder, upper arm, forearm, wrist; others have 0.315, 0.45, 0.5, 0.08
    names: [S1, S2, S3, E1, E2, W1, W2]  # as the controller calls the joints
    parked: [0, -0.12, 0, 1.98, 0, 1.2816, 0]
    locked: [3]
    accelerations: [1.67, 1.67, 3.33, 3.33, 3.33, 3.33, 3.33]
    fingers: barrett
  panda:
    urdf: package://pybullet_data/franka_panda/panda.urdf   # or a path
    flange: panda_hand
    turn: -1.5708
    parked: [0, -0.6, 0, -2.3, 0, 1.7, -0.7854]
    locked: [3]
    accelerations: [5, 2.5, 3.3, 4, 5, 6, 6]
    # A parallel gripper: its greatest gap, flange to fingertips, a finger's length and thickness, and the palm's size.
    fingers: {widest: 0.08, tips: 0.112, length: 0.046, thickness: 0.018, palm: [0.208, 0.064, 0.092]}

head:
  at: [-0.05, 0.45, 0.5]
  joints: [head_pan, head_tilt]   # positive to the left, and downward

# The sections hand, camera and ros count only for `robot: real`.
hand:
  driver: barrett   # the BH8-262 on a serial port; or ros, for the GripperCommand action of ros.gripper
  port: /dev/ttyUSB0
  baud: 9600
  effort: 20        # GripperCommand's max_effort
  scale: 1          # GripperCommand's position for each metre of gap; 0.5 where it means one finger

camera:
  driver: realsense   # or ros; or MODULE:NAME; or frames, which shows recorded frame folders and connects no arm or wheels
  serial: null        # of one RealSense among several
  frames: []
  ball_radius: 0.033  # the ball for `heedful calibrate`: a tennis ball
  ball_colour: [205, 230, 60]

ros:
  host: 127.0.0.1   # of the rosbridge
  port: 9090
  version: 2
  stale: 0.3        # joints, scans and odometry that are older do not count
  joint_states: /joint_states
  arm: /joint_trajectory_controller/follow_joint_trajectory   # null for a robot with no arm
  gripper: /gripper_controller/gripper_cmd
  colour: /camera/color/image_raw
  depth: /camera/aligned_depth_to_color/image_raw
  camera_info: /camera/color/camera_info
  scan: null        # a LaserScan topic, with the laser at the base's centre
  velocity: null    # a Twist topic for the wheels
  stamped_velocity: false   # true for TwistStamped
  odometry: /odom
  touch: null       # a Bool topic
  head: null        # a FollowJointTrajectory action
  commands: null    # a String topic that gets each command as JSON
  events: null      # a String topic that gets each event as JSON

base:
  present: true     # whether the robot has wheels
  laser: true       # and a laser scanner, without which it does not drive
  speed: 0.4        # at most 0.5
  patience: 30      # how long it waits for something in its way
  exit: [-2.2, 2.2] # where it goes to leave; the room's origin is its place at the table

sound:
  microphone: default   # default, a part of the device's name, or null for typing only
  speaker: default      # likewise; null shows the robot's words without speaking them
  voice: en_US-ljspeech-medium   # a voice of rhasspy/piper-voices, an .onnx file, or your own as MODULE:NAME
  echo_tail: 0.3        # for this long after the robot has spoken, it hears only "stop"

speech:
  recogniser: whisper                     # or vosk, or your own as MODULE:NAME
  whisper_model: openai/whisper-base.en   # a Hugging Face name, or a folder with the same files
  vosk_model: en-us                       # a language, downloaded by Vosk on first use, or a model's folder
  wake_word: robot
  end_silence: 0.6        # the pause that ends an utterance
  longest_utterance: 20   # longer speech is cut into pieces, at a quiet moment

vision:
  model: google/siglip2-base-patch16-224   # names things untaught: a SigLIP 2 on Hugging Face, or a folder
  look_every: 3   # while idle, so that new things are named before they are spoken of; null looks only when spoken to

dialogue:
  confirm: confidence   # or always, or never. A real arm always confirms until real answers bear the confidence out
  terms: all            # or speech, which ignores the other four terms of the score, as a baseline for studies
  laser: true           # whether the laser helps to judge a spoken yes or no
  # What each outcome is worth; a refusal is worth 0. The robot takes the choice with the best expected worth.
  # With these it acts above a confidence of 0.963, asks above 0.125, and refuses below that.
  utilities:
    act_right: 1
    act_wrong: -8
    ask_right: 0.7
    ask_wrong: -0.1
  # How many times worse than asking again it is to mistake a spoken answer, by what the answer would start.
  mistaken_answer: {motion: 3, privacy: 9, talk: 1}
  most_questions: 4   # about one command
  patience: 20        # how long a question stays open; silence then counts as "never mind"
  wordnet: /usr/share/wordnet   # the folder of WordNet's data.noun and its fellows

learning:
  frozen: false   # true is the execution phase: nothing is learned, and lessons are refused
  keep_sound: true   # false keeps conversations as text alone, and learns no phrases. A study also needs --consent
  criterion: variance   # how "let's practise" picks its commands: variance, log-loss (the paper's) or random
  exercises: 10   # how many commands the robot gives in one practice

concepts:
  overhear: auto   # true or false; auto is off with a real microphone until someone says "Robot, start listening"
  pause: 30        # the silence that ends a conversation
  keep_days: 30    # kept conversations are erased after this long
  keep_sound: false  # true keeps the sound of kept conversations, unless learning.keep_sound is false
  classifier: null # of what is private, as a file from `heedful starter --privacy`; null uses the shipped one
  categories: null # a folder with a text file for each of ESA's categories; null uses WordNet
  embeddings: Xenova/all-MiniLM-L6-v2   # null uses ESA alone

# What phrases and reactions can mean. Add your own, or set one to null to take it away.
commands:
  slots:
    object: [BALL, BOOK, CUP, COFFEE, NEWSPAPER]
    place: [BOX, TABLE, BOOKSHELF, CARPET, SOFA]
    device: [TELEVISION, LIGHT, RADIO]
    person: [MOTHER, FATHER, DOCTOR]
  # `says` is how the robot words it, and `situation` how a lesson prompts for it.
  # `call: FILE.py:FUNCTION` or `call: MODULE:FUNCTION` runs your own code.
  known:
    MOVE: {slots: [object, place], says: "move the {object} to the {place}"}
    BRING: {slots: [object], says: "bring the {object}"}
    CLEAN: {slots: [place], says: "clean the {place}", situation: "Water is spilled on the {place}."}
    SWITCH_ON: {slots: [device], says: "switch on the {device}", situation: "The {device} is off, and you want it on."}
    SWITCH_OFF: {slots: [device], says: "switch off the {device}"}
    CALL: {slots: [person], says: "call your {person}"}
    CHARGE_BATTERY: {says: charge my battery, situation: My battery is low.}
    SHOW_STATUS: {says: show my status}

# Your own skills, each as FILE.py:CLASS or MODULE:CLASS. See docs/toolkit.md, which also has your own devices.
skills: []

console:
  enabled: true        # it listens on 127.0.0.1 only; reach it from elsewhere through an SSH tunnel
  port: 0              # 0 takes any free port; name one for a tunnel
  open_browser: true   # where there is a desktop

sim:
  camera_at: [1.0, 0.0, 1.0]   # it looks at the table's centre
  depth_noise: 0.001           # the standard deviation at 1 m; it grows with the square of distance
  holes: 0.3                   # the share of the pixels on a depth edge that have no depth
  light_change: 0.1            # each picture is up to this much brighter or darker
