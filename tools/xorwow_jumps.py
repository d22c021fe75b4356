#!/usr/bin/env python3
"""Prints toolkit/include/heddle/random/jumps.def, the table by which XORWOW skips ahead.

A step of its 160 bits is a linear map T over GF(2). If p is T's characteristic polynomial, then
T^n = r(T) with r = x^n mod p, so any jump is a sum of the states of the next 160 steps.
"""

DEGREE = 160
WORD = 0xFFFFFFFF
SUBSEQUENCE_BITS = 67


def low_bits(count: int) -> list[int]:
    state, bits = [1, 0, 0, 0, 0], []
    for _ in range(count):
        t = state[0] ^ state[0] >> 2
        state = [*state[1:], (state[4] ^ state[4] << 4 ^ t ^ t << 1) & WORD]
        bits.append(state[4] & 1)
    return bits


def characteristic_polynomial() -> int:
    """Berlekamp and Massey's algorithm. The period is full, so any output bit gives all of p."""
    current, previous, length, gap, window = 1, 1, 0, 1, 0
    for index, bit in enumerate(low_bits(2 * DEGREE)):
        window = window << 1 | bit
        if (current & window).bit_count() % 2:
            mended = current ^ previous << gap
            if 2 * length <= index:
                previous, length, gap = current, index + 1 - length, 0
            current = mended
        gap += 1
    assert length == DEGREE
    return int(f"{current:0{DEGREE + 1}b}"[::-1], 2)


def multiply(a: int, b: int, modulus: int) -> int:
    product = 0
    for bit in reversed(range(DEGREE)):
        product <<= 1
        if product >> DEGREE:
            product ^= modulus
        if b >> bit & 1:
            product ^= a
    return product


def main() -> None:
    modulus = characteristic_polynomial()
    powers = [0b10]
    while len(powers) < SUBSEQUENCE_BITS + 64:
        powers.append(multiply(powers[-1], powers[-1], modulus))
    print("// Made by tools/xorwow_jumps.py. For steps and then subsequences, each hexadecimal")
    print("// place and each digit from 1 to 15: the polynomial of that jump, lowest word first.")
    for first in (0, SUBSEQUENCE_BITS):
        for unit in powers[first : first + 64 : 4]:
            jump = 1
            for _ in range(15):
                jump = multiply(jump, unit, modulus)
                words = (f"0x{jump >> shift & WORD:08x}" for shift in range(0, DEGREE, 32))
                print("{" + ", ".join(words) + "},")


if __name__ == "__main__":
    main()
