"""Expands the rows of the instruction table into concrete instructions."""

import itertools
import math
import random
import re
import subprocess
from dataclasses import dataclass

TYPE = re.compile(r"pred|([bsuf]|bf|tf)\d+(x2)?|e\dm\d(x2)?")


def bits(type_name):
    if type_name == "pred":
        return 1
    element = type_name.removesuffix("x2")
    width = 8 if element[0] == "e" else int(element.lstrip("bsuft"))
    return width if element == type_name else 2 * width


@dataclass(frozen=True)
class Form:
    opcode: str
    modifiers: tuple
    roles: tuple

    @property
    def spelling(self):
        return ".".join((self.opcode, *self.modifiers))

    @property
    def types(self):
        return [word for word in self.modifiers if TYPE.fullmatch(word)]

    def has(self, *words):
        return next((word for word in self.modifiers if word in words), None)

    @property
    def vector(self):
        return int((self.has("v2", "v4", "v8") or "v1")[1:])

    def type_of(self, role):
        name = role.split("|")[0].strip("?={~#*}")
        if name == "W":
            return self.types[0][0] + str(2 * bits(self.types[0]))
        return self.types["TUV".index(name)] if name in ("T", "U", "V") else name


def all_pairs(slots):
    """A few choices that together hold every pair of two slots' values."""
    rng = random.Random(0)
    pairs = list(itertools.combinations(range(len(slots)), 2))
    missing = [(i, x, j, y) for i, j in pairs for x in slots[i] for y in slots[j]]
    while missing:
        i, x, j, y = missing[0]
        choice = [slot[rng.getrandbits(16) % len(slot)] for slot in slots]
        choice[i], choice[j] = x, y
        missing = [p for p in missing if (choice[p[0]], choice[p[2]]) != (p[1], p[3])]
        yield choice


def all_values(slots):
    """A few choices that together hold every value of each slot."""
    for turn in range(max(map(len, slots))):
        yield [slot[(turn + turn // len(slot)) % len(slot)] for slot in slots]


# These only steer caches or name an ordering, which one thread's answers cannot show.
HINT = re.compile(
    r"L\d::.*|weak|volatile|relaxed|acquire|release|acq_rel|mmio|nc|c[agsv]|lu|w[bt]|cta"
)
ACCESSES = ("ld", "st", "atom", "red")


def access_choices(slots):
    """Every access without hints, and then each hint on a plain global word."""
    is_hint = [any(HINT.fullmatch(word) for word in slot) for slot in slots]
    plain = [[w for w in slot if "::" not in w] for slot in slots]
    yield from itertools.product(*([""] if h else s for h, s in zip(is_hint, plain, strict=True)))
    if "u32" not in slots[-1]:
        return
    base = [next((w for w in ("global", "u32") if w in slot), slot[0]) for slot in slots]
    for index, slot in enumerate(slots):
        for word in slot:
            if not word or not (is_hint[index] or "::" in word):
                continue
            needs = {"mmio": ("relaxed", "sys")}.get(word, ())
            if word in ("relaxed", "acquire", "release") or "gpu" in slot:
                needs = ("relaxed", "gpu")
            choice = [
                next((w for w in needs if w in s), b) for s, b in zip(slots, base, strict=True)
            ]
            choice[index] = word
            yield choice


def choices(opcode, slots):
    if opcode in ACCESSES:
        return access_choices(slots)
    is_compound = opcode in ("set", "setp") and slots[0][0] == "and"
    if is_compound:
        return all_values(slots)
    if (opcode == "set" or opcode[0] == "v") and math.prod(map(len, slots)) > 16:
        return all_pairs(slots)
    return itertools.product(*slots)


def read_forms(lister):
    """Every combination of modifiers, or a covering set where modifiers are independent."""
    table = subprocess.run([lister], check=True, capture_output=True, text=True).stdout
    forms = {}
    for row in table.splitlines():
        head, roles = re.fullmatch(r"(.*?) :(.*)", row).groups()
        opcode, *words = head.split()
        slots = [[""] * word.startswith("?") + word.lstrip("?").split("|") for word in words]
        for choice in choices(opcode, slots):
            form = Form(opcode, tuple(filter(None, choice)), tuple(roles.split()))
            forms.setdefault(form.spelling, form)
    return list(forms.values())
