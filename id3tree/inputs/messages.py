"""Errors and notices about a user's cells. They are worded in `languages/*/inputs.toml`, since pages show them too."""

from .._support.language import catalogue, say
from .._support.notices import keyed, notice


def refusal(key: str, /, **values: object) -> ValueError:
    return ValueError(_message(key, values))


def report(key: str, /, **values: object) -> None:
    """Tell the user of something that was left out, merged or assumed."""
    notice(_message(key, values))


def _message(key: str, values: dict[str, object]) -> str:
    """The cause, and then the advice that goes with it, if there is any."""
    text = say(key, **values)
    name = key.partition(".")[2]
    if name in catalogue("en")["input_advice"]:
        text += say(f"input_advice.{name}", **values)
    return keyed(key, text, **values)
