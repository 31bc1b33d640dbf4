#!/usr/bin/env bash
# usage: emulated.sh COMMAND...
# Runs a command in which qemu starts every AArch64 program. That is arranged in a namespace of its
# own, so nothing changes for the rest of the system.
set -euo pipefail

# qemu's default processor has SVE, for which glibc's routines are slow to emulate.
export QEMU_CPU=${QEMU_CPU:-neoverse-n1}
# With GLib's own allocator, qemu can deadlock when a program with threads forks.
export G_SLICE=always-malloc

formats=/proc/sys/fs/binfmt_misc
if [[ -e $formats/qemu-aarch64 ]]; then
  exec "$@"
fi

if ! unshare --map-root-user --mount mount -t binfmt_misc none $formats; then
  echo "A private binfmt_misc needs Linux 6.7 and user namespaces. Install qemu-user-binfmt instead." >&2
  exit 1
fi

# A 64-bit little-endian ELF file, which is a program or a shared object for machine 183.
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
rule=":qemu-aarch64:M::$magic:$mask:$(command -v qemu-aarch64):"
# shellcheck disable=SC2016 # The inner shell expands these.
exec unshare --map-root-user --mount bash -ec '
  mount -t binfmt_misc none "$1"
  printf %s "$2" >"$1/register"
  exec unshare --map-user="$3" --map-group="$4" -- "${@:5}"
' emulated $formats "$rule" "$(id -u)" "$(id -g)" "$@"
