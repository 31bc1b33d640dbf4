#!/bin/bash
# run.sh FILE: runs each "RUN:" line of a test, with the file's path for %s. Fails if there is none.
set -euo pipefail

file=$1
commands=$(sed -n 's,^\(;\|//\) RUN: ,,p' "$file")
test -n "$commands"
while IFS= read -r command; do
  eval "${command//%s/\"\$file\"}" </dev/null
done <<<"$commands"
