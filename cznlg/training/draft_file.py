"""A drafted lexicon as commented TOML, saved so that no edit is lost."""

import hashlib
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from ..corpora.writing import write_whole
from ..mentions.lexicon import Slot
from .draft import Draft

_STAMP = "# Training replaces this file only while it is unedited. Checksum: "
_GUIDE = """\
Drafted by cznlg from the texts of a corpus. Every line is a guess, so change what is wrong.

kind         name, place, person, word (a common phrase), count, verbatim (never inflected),
             or boolean (yes or no)
topic        words about the slot; a text may have them only if its MR has the slot
loose_topic  words about the slot that any text may have
values       the known values, or for each the phrases that say it; others work too

A phrase is a base form, which stands for all its forms. "=phrase" stands only for itself."""
_LONGEST_LINE = 80


def draft_toml(draft: Draft) -> str:
    document, lexicon = tomlkit.document(), draft.lexicon
    for line in _GUIDE.splitlines():
        document.add(tomlkit.comment(line))
    document.add(tomlkit.nl())
    document["lang"] = str(lexicon.lang)
    if not lexicon.capitals:
        document["capitals"] = tomlkit.item(False).comment("The texts are in lower case.")
    if not lexicon.strict_numbers:
        comment = "Some texts have fixed numbers that no MR has."
        document["strict_numbers"] = tomlkit.item(False).comment(comment)
    slots, acts, forms = tomlkit.table(True), tomlkit.table(True), tomlkit.table()
    for name, slot in lexicon.slots.items():
        slots[name] = _slot_table(draft, name, slot)
    for name, act in lexicon.acts.items():
        acts[name] = _table(act.model_dump(exclude_unset=True))
    forms.comment("By case, where the texts differ from the built-in rules.")
    for phrase, cases in lexicon.forms.items():
        forms[phrase] = tomlkit.inline_table()
        forms[phrase].update(cases)
    document.update({k: v for k, v in (("slots", slots), ("acts", acts), ("forms", forms)) if v})
    return tomlkit.dumps(document).replace("# \n", "#\n")


def _table(entries: dict[str, Any]) -> Table:
    table = tomlkit.table()
    for key, value in entries.items():
        table[key] = _array(value) if isinstance(value, tuple) else value
    return table


def _array(phrases: tuple[str, ...]) -> Any:
    array = tomlkit.item(list(phrases))
    return array.multiline(len(array.as_string()) > _LONGEST_LINE)


def _slot_table(draft: Draft, name: str, slot: Slot) -> Table:
    table = _table(slot.model_dump(exclude_defaults=True, exclude={"values"}))
    if not draft.is_unchecked(name):
        table.comment(f"Said in {draft.said[name]:,} of {draft.given[name]:,} rows.")
    elif slot.kind == "boolean":
        table.comment("Not checked. It needs a topic, and the language a [words] negation.")
    else:
        table.comment("Not checked. List the phrases for its values, and delete `detectors`.")
    seen = draft.forms.get(name, {})
    if any(slot.values.values()):
        table["values"] = values = _table(slot.values)
        for value in slot.values:
            if forms := [form for form in seen.get(value, []) if form not in slot.values[value]]:
                values[value] = _array(slot.values[value]).comment(", ".join(forms))
    elif seen.keys() & slot.values.keys():
        table["values"] = array = tomlkit.array()
        for value in slot.values:
            array.add_line(value, comment=", ".join(seen.get(value, [])) or None)
        array.add_line(indent="")
    elif slot.values:
        table["values"] = _array(tuple(slot.values))
    return table


def save_draft(draft: Draft, folder: Path) -> tuple[Path, list[Path]]:
    """Where it was written, and the edited files that it passed over."""
    stem, edited = "lexicon-additions" if draft.partial else "lexicon", []
    for number in count(1):
        path = folder / (f"{stem}.toml" if number == 1 else f"{stem}-{number}.toml")
        if not (path.exists() or path.is_symlink()) or _is_unedited(path):
            break
        edited.append(path)
    write_whole(path, _stamped(draft_toml(draft).encode()))
    return path, edited


def _stamped(body: bytes) -> bytes:
    return body + f"\n{_STAMP}{hashlib.sha256(body).hexdigest()[:12]}\n".encode()


def _is_unedited(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    return content == _stamped(content.rpartition(f"\n{_STAMP}".encode())[0])
