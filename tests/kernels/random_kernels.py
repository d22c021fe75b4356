#!/usr/bin/env python3
"""Runs random kernels, and compares the digests of what they write with a GPU's.

Actions:
    check 0-99      at each vector width; the model judges seeds that were not recorded
    model 0-99      checks the model itself
    show 17         prints the program; run it with -I this folder and the argument 0
    reduce 17       prints the smallest part of it that still fails
    record 0-599    prints random-digests.txt, on a GPU

$NVCC is the compiler, and $NVCC_FLAGS has more flags for it."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from generate import generate, program
from programs import HERE, Program, summarize, vector_widths

BATCH = 20


def build(kernels, on_model=False):
    return Program(program(kernels), "kernels.cpp" if on_model else "kernels.cu")


def digests(seeds, on_model=False):
    return build([generate(seed) for seed in seeds], on_model).run(range(len(seeds)))


def batches(seeds):
    return [seeds[i : i + BATCH] for i in range(0, len(seeds), BATCH)]


def recorded():
    lines = (HERE / "random-digests.txt").read_text().splitlines()
    return {int(line.split()[0]): line.split()[1] for line in lines if not line.startswith("#")}


def check(seeds):
    def results():
        expected = recorded()
        for batch in batches(seeds):
            if any(seed not in expected for seed in batch):
                expected = dict(zip(batch, digests(batch, on_model=True), strict=True)) | expected
            built = build([generate(seed) for seed in batch])
            for position, seed in enumerate(batch):
                for width in vector_widths():
                    yield (
                        f"seed {seed} at {width} bits",
                        *built.run([position], width),
                        expected[seed],
                    )

    return summarize(results())


def model(seeds):
    expected = recorded()
    return summarize(
        (f"seed {seed}", digest, expected[seed])
        for batch in batches(seeds)
        for seed, digest in zip(batch, digests(batch, on_model=True), strict=True)
    )


def record(seeds):
    print("# Seed and digest, from a GPU: random_kernels.py record")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for batch, found in zip(batches(seeds), pool.map(digests, batches(seeds)), strict=True):
            for seed, digest in zip(batch, found, strict=True):
                print(seed, digest, flush=True)


def show(seeds):
    print(program([generate(seed) for seed in seeds]), end="")


def reduce(seeds):
    kernel = generate(seeds[0])

    def fails(width):
        return build([kernel]).run([0], width) != build([kernel], on_model=True).run([0])

    def shrink(body, width):
        for i in reversed(range(len(body))):
            statement = body.pop(i)
            if not fails(width):
                body.insert(i, statement)
                for part in statement:
                    if isinstance(part, list):
                        shrink(part, width)

    width = next(filter(fails, vector_widths()), None)
    if not width:
        sys.exit(f"seed {kernel.seed} agrees with the model")
    shrink(kernel.body, width)
    found, expected = build([kernel]).run([0], width), build([kernel], on_model=True).run([0])
    print(
        f"// At {width} bits: {found[0]}, but expected {expected[0]}\n{program([kernel])}", end=""
    )


def main():
    actions = {action.__name__: action for action in (check, model, show, reduce, record)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=actions)
    parser.add_argument("seeds", nargs="+", help="numbers, or ranges such as 0-99")
    arguments = parser.parse_args()
    ranges = [[int(end) for end in word.split("-")] for word in arguments.seeds]
    return actions[arguments.action]([s for ends in ranges for s in range(ends[0], ends[-1] + 1)])


if __name__ == "__main__":
    sys.exit(main())
