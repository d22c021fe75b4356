#!/bin/bash
# Usage: check.sh CASE. Builds and runs CASE.cu, or runs CASE/run.sh in a copy of its folder, and
# compares the output and exit status with CASE.out, which was recorded on a GPU.
set -u
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
if [ -d "$1" ]; then
    cp -r "$1"/. .
    bash -e run.sh
else
    "$NVCC" "$1.cu" -o program && ./program
fi > "$work/actual"
echo "[exit $?]" >> "$work/actual"
diff -u "$1.out" "$work/actual"
