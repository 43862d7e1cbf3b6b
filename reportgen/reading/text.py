"""Which encoding some bytes are in."""

from charset_normalizer import from_bytes

# Among all code pages, a header's few accented letters are too little to tell one from another.
_USUAL = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def encoding_of(content: bytes) -> str | None:
    match = from_bytes(content, cp_isolation=_USUAL, threshold=1.0, preemptive_behaviour=False).best()
    return match.encoding if match else None
