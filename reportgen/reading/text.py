"""Which encoding some bytes are in."""

from charset_normalizer import from_bytes

# Among all code pages, a header's few accented letters are too little to tell one from another.
_USUAL = ["utf_32", "utf_16", "utf_8", "cp1252"]


def encoding_of(content: bytes) -> str | None:
    """The first of the usual ones that fits; UTF-16 and UTF-32 fit only with a byte-order mark."""
    matches = from_bytes(content, cp_isolation=_USUAL, threshold=1.0, preemptive_behaviour=False)
    return min((name for match in matches for name in match.could_be_from_charset), key=_USUAL.index, default=None)
