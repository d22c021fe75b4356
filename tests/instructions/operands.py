"""Operands for every thread: all pairs of edge values, and then seeded random ones."""

import functools
import math
import random
import struct

from forms import bits

THREADS = 1024
EDGES = 24
ELEMENT_KINDS = ("general", "tiny", "wild")

# Bits of the exponent and of the fraction.
FLOATS = {
    "e4m3": (4, 3),
    "e5m2": (5, 2),
    "f16": (5, 10),
    "bf16": (8, 7),
    "f32": (8, 23),
    "tf32": (8, 23),
    "f64": (11, 52),
}


def decode(type_name, value):
    if type_name == "bf16":
        type_name, value = "f32", value << 16
    code = {"f16": "<e", "f32": "<f", "f64": "<d"}[type_name]
    return struct.unpack(code, value.to_bytes(struct.calcsize(code), "little"))[0]


def encode(type_name, number):
    """For a normal number or zero; further bits are cut off."""
    exponent_bits, fraction_bits = FLOATS[type_name]
    if not number:
        return 0
    significand, exponent = math.frexp(abs(number))
    biased = exponent - 2 + (1 << exponent_bits - 1)
    magnitude = (biased - 1 << fraction_bits) + int(significand * (2 << fraction_bits))
    return (number < 0) << exponent_bits + fraction_bits | magnitude


def float_edges(name):
    exponent_bits, fraction_bits = FLOATS[name]
    normal, infinity = 1 << fraction_bits, (1 << exponent_bits) - 1 << fraction_bits
    one, sign = encode(name, 1), 1 << exponent_bits + fraction_bits
    both = [0, 1, normal - 1, normal, one, one + normal // 2, infinity - 1, infinity]
    halves = [encode(name, x) for x in (0.5, 2.5, -0.5)]
    nans = [infinity + normal // 2, sign | infinity + 1, sign - 1]
    return both + [sign | x for x in both] + halves + nans + [one - 1, one + 1]


def random_float(name, rng):
    exponent_bits, fraction_bits = FLOATS[name]
    bias = (1 << exponent_bits - 1) - 1
    ranges = [(-3, 4), (-3, 4), (-28, 18), (0, 66), (-152, -120), (124, 130), (-bias, bias + 1)]
    low, high = ranges[rng.getrandbits(16) % len(ranges)]
    exponent = min(max(bias + low + rng.getrandbits(16) % (high - low), 0), 2 * bias)
    fraction = rng.getrandbits(fraction_bits)
    if rng.getrandbits(1):  # short fractions make exact results and ties
        kept = [1, 2, 3, 4, 8, 11, 12, 24][rng.getrandbits(3)]
        fraction &= -1 << max(fraction_bits - kept, 0)
    elif not rng.getrandbits(2):  # these may round up to the next power of two
        fraction |= (1 << fraction_bits) - (1 << rng.getrandbits(8) % fraction_bits)
    return (rng.getrandbits(1) << exponent_bits | exponent) << fraction_bits | fraction


def underflows(name, slot):
    """Operands whose product or quotient is within a few steps of the smallest normal number."""
    normal, one = 1 << FLOATS[name][1], encode(name, 1)
    triples = [(normal + i, one + j, 0) for i in range(4) for j in range(-7, 5)]
    if name == "f64":  # and the same for a conversion to binary32
        triples += [(encode(name, 2**-126 - i * 2**-153), one, 0) for i in range(12)]
    return [triple[min(slot, 2)] for triple in triples]


def integer_edges(width):
    top = 1 << width - 1
    small = [0, 1, 2, 3, 8, 16, 31, 32, 33, 63, 64, 127, 128, 255, 256, 0x7FFF, 0x8000]
    return [x & 2 * top - 1 for x in [*small, -1, -2, -128, -0x8001, top, top - 1, top + 1]]


def random_integer(width, rng):
    value = rng.getrandbits(width)
    if rng.getrandbits(1):
        value >>= rng.getrandbits(8) % width
    return value ^ -rng.getrandbits(1) & (1 << width) - 1


def pack(elements, width):
    return sum(element << i * width for i, element in enumerate(elements))


def random_element(kind, name, rng):
    """Near 1 if `general`, nearly or wholly subnormal if `tiny`, and of any size if `wild`."""
    exponent_bits, fraction_bits = FLOATS[name]
    bias = (1 << exponent_bits - 1) - 1
    spread = min(bias, 24)
    if kind != "general" and not rng.getrandbits(2):
        return rng.getrandbits(1) << exponent_bits + fraction_bits
    if kind == "wild" and not rng.getrandbits(6):
        return float_edges(name)[rng.getrandbits(16) % EDGES]
    ranges = {"general": (bias - 3, 6), "tiny": (0, 3), "wild": (bias - spread, 2 * spread)}
    exponent = ranges[kind][0] + rng.getrandbits(16) % ranges[kind][1]
    head = rng.getrandbits(1) << exponent_bits | exponent
    return head << fraction_bits | rng.getrandbits(fraction_bits)


def random_operand(pool, rng):
    """A value of a pool that has no edges: `kind type`."""
    kind, name = pool.split()
    width = bits(name)
    if kind == "raw":
        return rng.getrandbits(width)
    if kind == "few":  # so that lanes often agree
        return rng.getrandbits(2) << width - 2 | rng.getrandbits(1)
    if kind == "whole":  # a word of small integers, whose sums are exact in any order
        count = max(32 // width, 1)
        return pack((encode(name, rng.getrandbits(3) - 3) for _ in range(count)), width)
    if kind in ELEMENT_KINDS:
        return pack((random_element(kind, name, rng) for _ in range(32 // width)), width)
    if kind == "sparsity":  # pairs of rising indices; a tf32 element takes a whole pair
        nibbles = [4, 14] if name == "tf32" else [4, 8, 9, 12, 13, 14]
        return pack((nibbles[rng.getrandbits(8) % len(nibbles)] for _ in range(8)), 4)
    assert kind == "moderate"
    return encode(name, (rng.getrandbits(53) - 2**52) / 2**50)


def pool_bits(pool):
    width = bits(pool.split()[-1])
    is_word = pool.split()[0] in ("whole", "sparsity", "pred", *ELEMENT_KINDS)
    return max(width, 32) if is_word else width


@functools.cache
def column(pool, slot):
    """Operand number `slot` of each thread."""
    rng = random.Random(f"{pool} {slot}")
    if " " in pool:
        return [random_operand(pool, rng) for _ in range(THREADS)]
    if pool == "pred":  # some warps agree
        return [t // 32 & 1 if t < 128 else rng.getrandbits(1) for t in range(THREADS)]
    if pool.endswith("x2"):
        low = column(pool[:-2], slot)
        return [pack(pair, bits(pool) // 2) for pair in zip(low, reversed(low), strict=True)]
    edges = float_edges(pool) if pool in FLOATS else integer_edges(bits(pool))
    assert len(edges) == EDGES
    values = [
        edges[t // EDGES**slot % EDGES if slot < 2 else rng.getrandbits(16) % EDGES]
        for t in range(EDGES**2)
    ]
    if pool in FLOATS:
        values += underflows(pool, slot)
    while len(values) < THREADS:
        is_float = pool in FLOATS
        values.append(random_float(pool, rng) if is_float else random_integer(bits(pool), rng))
    return values
