"""Talks to a simulated robot from Python: `python examples/script.py`."""

import heedful

SCENE = {
    "objects": [
        {"id": "a", "shape": "cup", "colour": [205, 35, 35], "size": [0.06, 0.06, 0.075], "at": [0.6, -0.2]},
        {"id": "b", "shape": "box", "colour": [40, 160, 60], "size": [0.09, 0.09, 0.09], "at": [0.7, 0.05]},
        {"id": "c", "shape": "box", "colour": [40, 75, 205], "size": [0.09, 0.09, 0.09], "at": [0.6, 0.3]},
    ]
}

with heedful.Robot(scene=SCENE) as robot:
    print("It sees", ", ".join(thing.name for thing in robot.look()))

    for event in robot.say("put the cup on the box"):
        if isinstance(event, heedful.Asked):
            print("It asks:", event.text)

    robot.say("the green one", wait=False)
    while not robot.waiting:
        for event in robot.tick():
            if isinstance(event, heedful.Acted):
                print("Done:" if event.ok else "Failed:", event.text)
