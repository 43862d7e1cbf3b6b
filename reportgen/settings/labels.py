"""When two spellings are the same label. Settings and data are matched through this."""

import re
import unicodedata

_WHOLE = re.compile(r"([+-]?\d+)[.,]0+")
_INVISIBLE = str.maketrans("", "", "\0\u200b\ufeff")
_TRUTH = dict.fromkeys(("1", "true", "yes", "y", "t", "wahr", "vrai", "verdadero", "ja", "oui"), "1")
_TRUTH |= dict.fromkeys(("0", "false", "no", "n", "f", "falsch", "faux", "falso", "nein", "non"), "0")


def tidy(text: str) -> str:
    """A label as it is shown: without stray spaces, or the quotes that a space after a separator leaves."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text


def fold(text: str) -> str:
    """A label as it is compared: " Yes" is "yes", and "1.0" is "1"."""
    text = tidy(text).casefold()
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def truth(text: str) -> str | None:
    """ "1" or "0" for a spelling of yes or no."""
    return _TRUTH.get(fold(text))


def find(label: str, among: list[str] | tuple[str, ...]) -> int | None:
    """The place of a label in a list. Where all are yes or no, any spelling of those matches."""
    for key in (str, fold, truth) if all(map(truth, among)) else (str, fold):
        keys = [key(other) for other in among]
        if key(label) in keys:
            return keys.index(key(label))
    return None
