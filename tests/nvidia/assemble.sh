#!/bin/bash
# assemble.sh WEFT: checks that NVIDIA's assembler accepts the PTX for sample.cl.
set -euo pipefail

command -v ptxas >/dev/null || exit 77
sample=$(dirname "$0")/sample.cl
ptx=$(mktemp)
trap 'rm "$ptx"' EXIT

# The PTX is made for the first architecture and assembled for the second.
assemble() {
  "$1" build "$sample" --target "$2" --emit asm -o "$ptx" -- -cl-std=CL3.0 "${@:4}" >/dev/null
  ptxas -arch="$3" "$ptx" -o /dev/null
}

# A kernel with inline PTX gets version 9.0.
knows_inline_ptx() {
  ptxas --list-version | grep -x 9.0 >/dev/null
}

assemble "$1" sm_70 sm_75
assemble "$1" sm_90 sm_90 -cl-fast-relaxed-math -cl-denorms-are-zero
assemble "$1" sm_90 sm_90 -cl-weft-reproducible -cl-opt-disable
if knows_inline_ptx; then
  assemble "$1" sm_90 sm_90 -DINLINE_PTX -cl-weft-keep-calls
fi
assemble "$1" sm_80 sm_86 -g -cl-weft-keep-calls
grep -q '^\.func' "$ptx"
grep -q '[$]helpers' "$ptx"
grep -q '\.loc' "$ptx"
grep -q '\.file.*sample\.cl' "$ptx"
# A target with the word `debug` would turn the driver's optimisations off.
grep -qx '\.target sm_80' "$ptx"

sample=$(dirname "$0")/shorts.cl
"$1" build "$sample" --target sm_90 --emit asm -o "$ptx" >/dev/null
if knows_inline_ptx; then
  ptxas -arch=sm_90 "$ptx" -o /dev/null
fi
grep -q 'mul\.lo\.s16.*, -1;' "$ptx"
grep -A1 'abs\.s16' "$ptx" | grep -q 'and\.b16.*, -1;'
grep -A1 'max\.u16' "$ptx" | grep -q 'and\.b16.*, -1;'
