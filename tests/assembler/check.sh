#!/bin/sh
# usage: check.sh ASSEMBLER FILECHECK CASE.ptx
set -eu
arguments=$(sed -n 's|^// ARGUMENTS: ||p' "$3")
environment=$(sed -n 's|^// ENVIRONMENT: ||p' "$3")
# shellcheck disable=SC2086 # they are meant to split
env HEDDLE_VERIFY=1 HEDDLE_GANG=32 $environment "$1" --kernel k $arguments "$3" 2>&1 | "$2" "$3"
