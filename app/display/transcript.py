"""Events as lines for people."""

from behaviours.state.events import (
    Acted,
    Asked,
    Commanded,
    ConceptHeard,
    Error,
    Event,
    Heard,
    Kept,
    Notice,
    Overridden,
    Refused,
    Said,
    Stopped,
    TrialEnded,
    TrialStarted,
    Watching,
)


def line_of(event: Event) -> tuple[str, str] | None:
    """Who speaks, or "" for what happens, and the text, with anything that could drive a terminal taken out."""
    match event:
        case Heard(text):
            who = "You"
        case Said(text) | Watching(text) | Asked(text) | Refused(text):
            who = "Robot"
        case Acted():
            who, text = "", f"{'Done and checked' if event.ok else 'Failed'}: {event.text}"
        case Stopped(reason):
            who, text = "", f'STOPPED: {reason}. Say or type "reset" to go on.'
        case Error(text) | Notice(text):
            who = ""
        case ConceptHeard(name, _, private=False):
            who, text = "", f"The talk is about {name}"
        case TrialStarted(name, _, note):
            who, text = "", f"Started {name}. {note}"
        case TrialEnded(name, mark):
            who, text = "", f"Ended {name} as {mark}"
        case Overridden(how):
            who, text = "", f"The experimenter overrides: {how}"
        case Kept(what, why):
            who, text = "", f"Kept {what}: {why}"
        case Commanded(name, slots):
            who, text = "", f"{name}({', '.join(slots.values())})"
        case _:
            return None
    return who, "".join(letter if letter.isprintable() else " " for letter in text)


def plain(event: Event) -> str:
    line = line_of(event)
    return f"{line[0] + ':' if line[0] else '':6} {line[1]}\n" if line else ""
