# heedful's settings, with their defaults. Your own file (--config FILE) holds only what you change,
# and --set KEY=VALUE changes one setting for one run. Units are metres, radians and seconds.

# sim: the PA-10 and BarrettHand in PyBullet.
robot: sim

# The table top. The origin is the arm's base; x points at the person, and y is the robot's left.
table:
  x: [0.25, 0.95]
  y: [-0.55, 0.55]

arm:
  hand_speed: 0.25   # the fastest that any part of the hand moves; 0.25 is also the most allowed
  clearance: 0.005   # the least distance that a plan keeps from other objects

base:
  present: true     # whether the robot has wheels
  laser: true       # and a laser scanner, without which it does not drive
  speed: 0.4        # at most 0.5
  patience: 30      # how long it waits for something in its way
  exit: [-2.2, 2.2] # where it goes to leave; the room's origin is its place at the table

sound:
  microphone: default   # default, a part of the device's name, or null for typing only
  speaker: default      # likewise; null shows the robot's words without speaking them
  voice: en_US-ljspeech-medium   # a voice of rhasspy/piper-voices, or the path of an .onnx file
  echo_tail: 0.3        # for this long after the robot has spoken, it hears only "stop"

speech:
  recogniser: whisper                     # or vosk
  whisper_model: openai/whisper-base.en   # a Hugging Face name, or a folder with the same files
  vosk_model: en-us                       # a language, downloaded by Vosk on first use, or a model's folder
  wake_word: robot
  end_silence: 0.6        # the pause that ends an utterance
  longest_utterance: 20   # longer speech is cut into pieces

dialogue:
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
  criterion: variance   # how "let's practise" picks its commands: variance, log-loss (the paper's) or random
  exercises: 10   # how many commands the robot gives in one practice

concepts:
  overhear: auto   # true or false; auto is off with a real microphone until someone says "Robot, start listening"
  pause: 30        # the silence that ends a conversation
  keep_days: 30    # kept conversations are erased after this long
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

console:
  enabled: true        # it listens on 127.0.0.1 only; reach it from elsewhere through an SSH tunnel
  port: 0              # 0 takes any free port; name one for a tunnel
  open_browser: true   # where there is a desktop

sim:
  camera_at: [1.0, 0.0, 1.0]   # it looks at the table's centre
  depth_noise: 0.001           # the standard deviation at 1 m; it grows with the square of distance
  holes: 0.3                   # the share of the pixels on a depth edge that have no depth
  light_change: 0.1            # each picture is up to this much brighter or darker
