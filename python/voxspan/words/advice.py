"""What to tell someone about the examples that they have enrolled."""

from dataclasses import dataclass
from enum import Enum

from .._base.checks import Label

_MESSAGES = {
    "clipped": "This take of {label!r} is clipped; speak further from the microphone, or lower its gain.",
    "cut off": "This take of {label!r} seems cut off; leave a moment of silence before and after the word.",
    "short": "This take of {label!r} is very short; a word of two or more syllables is far easier to tell apart.",
    "unlike": "This take of {label!r} is unlike the word's other takes; check that it says the same.",
    "alike": "{label!r} and {other!r} sound too alike and may be confused; choose another word for one of them.",
    "contains": "Part of {label!r} sounds like {other!r}, which a live stream may report in its place.",
    "steady": "Nothing in this take of {label!r} stands out from the background; speak up, or check the microphone.",
}


@dataclass(frozen=True)
class Advice:
    """A reason to record an example again.

    Attributes:
        kind: "clipped", "cut off", "short", "unlike" (its word's other takes), "alike" (another word),
            "contains" (another word) or "steady" (only noise or hum).
        example: Its place in the order of enrolment, counter-examples included.
        label: Its word.
        other: The other word, for "alike" and "contains".
        message: A sentence for the user.
    """

    kind: str
    example: int
    label: Label
    other: Label | None
    message: str


def explain(kind: Enum, example: int, label: Label, other: Label | None) -> Advice:
    """The core's finding, in words."""
    return Advice(kind.name, example, label, other, _MESSAGES[kind.name].format(label=label, other=other))
