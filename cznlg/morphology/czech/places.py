"""Whether a place takes "v" or "na"."""

from . import known_places as known
from .parts import Group, Words
from .people import is_genitive_name

TOWN_TAILS = ("nad", "pod", "u", "na", "v", "ve", "Králové")


def preposition(text: Words, group: Group | None) -> str:
    """The preposition for a parsed place name that does not bring its own."""
    if abbreviated := known.STREET_ABBREVIATIONS.get(text.words[0].lower()):
        return abbreviated
    if " ".join(text.words).lower() in known.NA_NAMES:
        return "na"
    if group is None or not group.inflectors:
        # A street named in the genitive: na Milady Horákové, na 28. října.
        street = text.words[0].endswith((".", "ch", "ího", "ří")) or is_genitive_name(text, 0)
        if street and len(text.words) > 1:
            return "na"
    if group is None:
        return "v"
    word = text.words[group.head]
    head = word.lower()
    name = " ".join(text.words[: group.head + 1]).lower()
    tail = text.words[group.head + 1 :]
    # Nové Město is in Prague, but Nové Město na Moravě is a town.
    town = word[0].isupper() and bool(tail) and tail[0] in TOWN_TAILS
    if head in known.ALWAYS_NA:
        return "na"
    if town:
        return "v"
    if name in known.NA_NAMES or (word[0].isupper() and head in known.NA_NAMES):
        return "na"
    if word[0].isupper() and head.endswith(("sko", "cko")):
        return "v" if head in known.V_LANDS else "na"
    # A capital marks a settlement (Kutná Hora, Most), unless it only opens a longer name.
    common = word.islower() or (
        group.head == 0 and bool(tail) and text.joined(1) and tail[0].isalpha()
    )
    return "na" if common and head in known.NA_HEADS else "v"
