"""A skill: "Robot, weigh the red ball". Try it with

heedful --set 'skills=[examples/weigh.py:Weigh]' run
"""

import heedful

GRAMS_PER_LITRE = 300  # a stand-in for a scale or a wrist sensor


def grams(thing: heedful.Thing) -> int:
    length, width, height = thing.size
    return round(length * width * height * 1000 * GRAMS_PER_LITRE)


class Weigh(heedful.Skill):
    wordings = ("weigh {thing}", "how heavy is {thing}")

    def run(self, robot: heedful.Context, thing: heedful.Thing) -> str:
        if not robot.ask(f"I must lift {thing.name} for that. May I?"):
            return "Then I will leave it."
        robot.move("raise", thing)
        robot.move("put-down", thing)
        others = [other for other in robot.look() if other.id != thing.id]
        if others and grams(thing) > max(map(grams, others)):
            robot.say("Nothing else here is as big.")
        return f"Going by its size, {thing.name} weighs about {grams(thing)} grams."
