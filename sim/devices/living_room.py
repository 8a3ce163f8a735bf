"""The virtual living room that orders change, and the simulated person's own words for it."""

import re
from collections.abc import Mapping

_NAMES = {
    "TELEVISION": "telly",
    "LIGHT": "lamp",
    "SOFA": "couch",
    "CARPET": "rug",
    "MOTHER": "mummy",
    "FATHER": "daddy",
}
_PHRASES = {
    "MOVE": "Shift the {0} over onto the {1}.",
    "BRING": "Fetch me the {0}, will you?",
    "CLEAN": "The {0} needs a good wipe.",
    "SWITCH_ON": "Fire up the {0}.",
    "SWITCH_OFF": "I have had it with the {0}.",
    "CALL": "Get {0} on the phone.",
    "CHARGE_BATTERY": "Go and have a rest.",
    "SHOW_STATUS": "How are you getting on?",
}


def own_words(meaning: str) -> str:
    """What the simulated person says for a name such as SOFA, or an order such as CLEAN(SOFA)."""
    name, *values = (symbol for symbol in re.findall(r"\w+", meaning))
    words = [_NAMES.get(symbol, symbol.lower().replace("_", " ")) for symbol in (values or [name])]
    return _PHRASES[name].format(*words) if name in _PHRASES else " ".join([name.lower()] * bool(values) + words) + "."


class LivingRoom:
    def __init__(self) -> None:
        self.state: dict[str, str] = {"LIGHT": "on", "TELEVISION": "off", "RADIO": "off", "BATTERY": "70%"}

    def obey(self, name: str, slots: Mapping[str, str]) -> str | None:
        """Applies an order. Returns the robot's reply, or None for an order that the room does not know."""
        match name, list(slots.values()):
            case "MOVE", [thing, place]:
                news = thing, f"at the {place.lower()}"
            case "BRING", [thing]:
                news = thing, "with you"
            case "CLEAN", [place]:
                news = place, "clean"
            case "SWITCH_ON" | "SWITCH_OFF", [device]:
                news = device, name.removeprefix("SWITCH_").lower()
            case "CALL", [person]:
                news = person, "on the phone"
            case "CHARGE_BATTERY", []:
                news = "BATTERY", "100%"
            case "SHOW_STATUS", []:
                states = ", ".join(f"the {thing.lower()} is {state}" for thing, state in self.state.items())
                return f"In the virtual living room, {states}."
            case _:
                return None
        self.state = {**self.state, news[0]: news[1]}
        return f"In the virtual living room, the {news[0].lower()} is now {news[1]}. Nothing here has changed."
