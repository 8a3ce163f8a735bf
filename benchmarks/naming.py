"""Deciding on a new noun against a starter noun; and describing a crop against transformers, where that is installed."""

import importlib.util
import resource
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measuring import compare, fresh_robot, seconds
from hardware.devices.audio import Sound
from hardware.drivers.sound.piper import Voice
from perception.speech.utterance import Utterance
from perception.vision.siglip import model_input
from tests.support.textured import DOMINO, DUCK, FOOTBALL, mottled_ball

# None of these is among the robot's everyday names, and each is said once, so none is cached.
NEW = ["soccer ball", "bath toy", "domino tile", "leather football", "toy duckling", "game tile", "sports ball"]
STARTER = ["duck", "red ball", "green ball", "blue ball", "yellow duck", "orange ball", "purple ball"]
PAINTS = [(200, 30, 30), (40, 150, 50), (40, 70, 200), (235, 130, 20), (120, 40, 170), (240, 130, 180), (90, 55, 30)]


def _decide(robot, said) -> None:
    robot.board.hearing.inbox.append(said)
    while not (robot.board.dialogue.exchange and robot.board.dialogue.exchange.decision):
        robot.tick(0.02)
        robot.settle()
    robot.drop_dialogue()


def _against_torch(model, pictures) -> None:
    import torch
    from transformers import SiglipVisionModel

    torch.set_num_threads(1)  # as the robot uses
    exact = SiglipVisionModel.from_pretrained(model.name, attn_implementation="sdpa").eval()
    halved = SiglipVisionModel.from_pretrained(model.name, dtype=torch.bfloat16).eval()
    rounded = torch.ao.quantization.quantize_dynamic(exact, {torch.nn.Linear})

    def embed(rival, picture):
        pixels = torch.tensor(model_input(picture, 224)).permute(2, 0, 1)[None].to(rival.dtype)
        with torch.inference_mode():
            vector = rival(pixels).pooler_output[0].float().numpy()
        return vector / np.linalg.norm(vector)

    def agreement(work):
        return np.mean([work(picture) @ embed(exact, picture) for picture in pictures])

    print(f"  heedful's cosine with float32: {agreement(model.embed_picture):.3f}")
    for name, rival in {"float32": exact, "bfloat16": halved, "dynamic int8": rounded}.items():
        pairs = [(seconds(model.embed_picture, picture), seconds(embed, rival, picture)) for picture in pictures]
        cosine = agreement(lambda picture, rival=rival: embed(rival, picture))
        compare(*map(list, zip(*pairs, strict=True)), f"torch in {name} (cosine {cosine:.3f})")


def main() -> None:
    voice = Voice("en_US-john-medium")
    with tempfile.TemporaryDirectory() as folder, fresh_robot() as person:
        balls = [mottled_ball(Path(folder), f"ball{n}", (paint, paint), n) for n, paint in enumerate(PAINTS)]
        spots = [(x, y) for x in (0.5, 0.72) for y in np.linspace(-0.36, 0.36, 5).tolist()]
        person.lay(*({**thing, "at": at} for thing, at in zip([FOOTBALL, DUCK, DOMINO, *balls], spots, strict=True)))
        robot = person.robot
        robot.parts.hearing.prepare()
        person.tell("what do you see")
        robot.parts.describer.settle()
        ways = {
            "spoken": lambda noun: Sound(voice.synthesise(f"Robot, pick up the {noun}.")),
            "typed": lambda noun: Utterance.typed(f"pick up the {noun}", addressed=True),
        }
        for way, say in ways.items():
            robot.parts.mind.naming.model.embed_phrase.cache_clear()
            times = [[seconds(_decide, robot, say(noun)) for noun in nouns] for nouns in (STARTER, NEW)]
            print(f"  {way}, among {len(robot.board.scene.situation.things)} things, a starter noun against a new one:")
            compare(*times, "with a new noun")
        print(f"  peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
        if importlib.util.find_spec("transformers"):
            _against_torch(
                robot.parts.mind.naming.model, [thing.picture for thing in robot.board.scene.situation.things[:6]]
            )
        else:
            print("  install torch and transformers to time them too")
