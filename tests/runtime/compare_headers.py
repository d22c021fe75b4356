"""Compares the constants, layouts and signatures in our API headers with NVIDIA's.

Usage: compare_headers.py CLANG OUR_INCLUDE_FOLDER. Skips unless NVIDIA's toolkit is at $CUDA_PATH
or /usr/local/cuda. Only the names that both have are compared.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = "#include <cuda.h>\n#include <cuda_runtime_api.h>\n#include <library_types.h>\n"

# These count a version's enumerators, or are the version.
VERSION_BOUND = re.compile(r".*(_MAX|_VERSION|NUM_OPTIONS|NUM_INPUT_TYPES|AttrMax|_COUNT_MAX)$")

# We have CUDA 12.8's form of these, and CUDA 13 has another.
LONGER_IN_13 = {
    "cudaChildGraphNodeParams",
    "cudaExternalMemoryBufferDesc",
    "cudaExternalMemoryHandleDesc",
    "cudaExternalMemoryMipmappedArrayDesc",
    "cudaExternalSemaphoreHandleDesc",
    "cudaPointerAttributes",
    "cudaResourceDesc",
    "cudaResourceViewDesc",
    "CUDA_CHILD_GRAPH_NODE_PARAMS_st",
}
REPACKED_IN_13 = {"cudaDeviceProp"}
RESIGNED_IN_13 = {
    "cudaGraphAddDependencies",
    "cudaGraphAddNode",
    "cudaGraphGetEdges",
    "cudaGraphNodeGetDependencies",
    "cudaGraphNodeGetDependentNodes",
    "cudaGraphRemoveDependencies",
    "cudaMemAdvise",
    "cudaMemPrefetchAsync",
    "cudaStreamGetCaptureInfo",
    "cudaStreamUpdateCaptureDependencies",
}


class Headers:
    def __init__(self, clang, folder):
        self.command = [clang, "-w", f"-I{folder}"]
        tree = self.run(SOURCE, "-xc", "-fsyntax-only", "-Xclang", "-ast-dump")
        macros = self.run(SOURCE, "-xc", "-E", "-dM")
        self.constants = set(re.findall(r"EnumConstantDecl .* (\w+) '", tree))
        self.constants |= set(
            re.findall(r"#define ((?:cuda|CU)\w+) \(*(?:-|\d|\(\w+ ?\*?\))", macros)
        )
        self.functions = set(re.findall(r"FunctionDecl .* (cu\w+) '", tree))
        self.version = int(re.search(r"#define CUDART_VERSION (\d+)", macros)[1])

    def run(self, source, *flags):
        command = [*self.command, *flags, "-"]
        return subprocess.run(
            command, input=source, text=True, stdout=subprocess.PIPE, check=True
        ).stdout

    def evaluate(self, expressions):
        """The text that C++ prints for each named expression."""
        lines = "".join(f'show("{name}", {value});\n' for name, value in expressions.items())
        source = f"""{SOURCE}#include <stdio.h>
            #include <typeinfo>
            void show(const char *name, long long value) {{ printf("%s %lld\\n", name, value); }}
            void show(const char *name, const char *value) {{ printf("%s %s\\n", name, value); }}
            int main() {{ {lines} }}"""
        with tempfile.TemporaryDirectory() as folder:
            self.run(source, "-xc++", "-lstdc++", "-o", f"{folder}/show")
            printed = subprocess.check_output([f"{folder}/show"], text=True)
        return dict(line.split() for line in printed.splitlines())

    def layouts(self):
        """For each named record, its size and alignment, and the offset of each field by path."""
        dump = self.run(SOURCE, "-xc", "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete")
        records = {}
        for block in dump.split("*** Dumping AST Record Layout")[1:]:
            title, *rows, total = block.strip().splitlines()
            name = re.fullmatch(r"0 \| (?:struct|union) (\w+)", title.strip())
            if not name:
                continue
            fields, path = {}, []
            for row in rows:
                offset, indent, field = re.fullmatch(r" *(\S+) \| ( +).*?(\w*)", row).groups()
                path[len(indent) // 2 - 1 :] = [field]
                if field and not field.startswith(("reserved", "pad")):
                    fields[".".join(filter(None, path))] = offset
            records[name[1]] = (total.strip(" |"), fields)
        return records


def facts(headers, constants, functions, records, is_13):
    expressions = {name: f"(long long)({name})" for name in constants}
    expressions |= {name: f"typeid({name}).name()" for name in functions}
    found = headers.evaluate(expressions)
    for name, (total, fields) in records.items():
        if is_13 and name in REPACKED_IN_13:
            continue
        if not (is_13 and name in LONGER_IN_13):
            found[f"struct {name}"] = total
        found |= {f"{name}.{path}": offset for path, offset in fields.items()}
    return found


def main():
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda")) / "include"
    if not (toolkit / "crt/host_defines.h").exists():
        print("NVIDIA's toolkit is not installed")
        return 77
    both = Headers(sys.argv[1], sys.argv[2]), Headers(sys.argv[1], toolkit)
    is_13 = both[1].version >= 13000
    constants = {c for c in both[0].constants & both[1].constants if not VERSION_BOUND.match(c)}
    functions = both[0].functions & both[1].functions - (RESIGNED_IN_13 if is_13 else set())
    ours, theirs = (facts(each, constants, functions, each.layouts(), is_13) for each in both)

    shared = sorted(ours.keys() & theirs.keys())
    different = [name for name in shared if ours[name] != theirs[name]]
    for name in different:
        print(f"{name}: ours is {ours[name]}, NVIDIA's is {theirs[name]}")
    print(f"{len(shared)} facts compared, {len(different)} differ")
    return 1 if different or len(shared) < 2000 else 0


if __name__ == "__main__":
    sys.exit(main())
