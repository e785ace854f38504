"""The door: every kind of input becomes typed, coded columns here, once.

What this package tells users about their cells is worded in `languages/*/inputs.toml`, since pages show it too.
"""

from .._support.wording import catalogue, keyed, notice, say


def refusal(key: str, /, **values: object) -> ValueError:
    return ValueError(_message(key, values))


def report(key: str, /, **values: object) -> None:
    """Tell the user of something that was left out, merged or assumed."""
    notice(_message(key, values))


def _message(key: str, values: dict[str, object]) -> str:
    """The cause, and then the advice that goes with it, if there is any."""
    text, name = say(key, **values), key.partition(".")[2]
    if name in catalogue("en")["input_advice"]:
        text += say(f"input_advice.{name}", **values)
    return keyed(key, text, **values)
