"""Text from drivers and files, made safe for a terminal."""


def printable(text: str) -> str:
    """`text` on one line, with anything that a terminal would act on spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
