#!/bin/sh
# Usage: halo-exchange.sh SOURCE
# Builds the MPI example as its comment says. Three ranks must give the result of one.
set -eu
command -v mpicxx >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck disable=SC2046 # the flags are a list of words
"$HEDDLE" cc -ccbin mpicxx $(mpicxx --showme:compile) "$1" -o "$scratch/halo-exchange"

run() {
    mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca pml ob1 \
        --mca oob_tcp_if_include lo --mca plm_rsh_agent false -n "$1" "$scratch/halo-exchange"
}
alone=$(run 1)
together=$(run 3)
printf '%s\n%s\n' "$alone" "$together"
echo "$alone" | grep -q 'checksum.* is .*[1-9a-f]'
[ "$alone" = "$together" ]
