"""Characters that keyboards and programs write in place of ASCII ones."""

import unicodedata
from functools import lru_cache

_LOOKALIKES = (
    dict.fromkeys("−–—‐‑‒﹣", "-")
    | dict.fromkeys("×·⋅∙∗•", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‘’′", "'")
    | dict.fromkeys("│∣", "|")
    | dict.fromkeys("⟨〈", "<")
    | dict.fromkeys("⟩〉", ">")
    | dict.fromkeys("⎡⎢⎣⎛⎜⎝", "⎡")
    | dict.fromkeys("⎤⎥⎦⎞⎟⎠", "⎤")
    | dict.fromkeys("⎧⎨⎩⎪", " ")
    | {"∥": "‖", "ϵ": "ε", "\u0305": "\u0304", "\u2028": "\n"}
)


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if unicodedata.decomposition(character).startswith(("<super>", "<sub>", "<circle>")):
        return character
    folded = unicodedata.normalize("NFKC", character)
    folded = folded if len(folded) == 1 else character
    return _LOOKALIKES.get(character) or _LOOKALIKES.get(folded, folded)


def fold_characters(text: str) -> str:
    """Replace each look-alike, such as − or １, by its ASCII character. The length is unchanged."""
    if text.isascii():
        return text
    return text.translate({ord(c): _fold_character(c) for c in set(text) if not c.isascii()})
