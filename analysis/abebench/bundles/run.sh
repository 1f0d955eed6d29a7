#!/bin/sh
# Runs every job, and writes records/. Run it again to go on after an interruption. Then copy this
# folder back, and give it to `abebench import`.
#
#     sh run.sh
#     EMULATOR='qemu-arm -cpu cortex-a9' sh run.sh     checks only: emulation gives no times
set -eu
cd "$(dirname "$0")"
chmod +x abebench-driver 2>/dev/null || true
[ ! -d glibc ] || sh glibc/use.sh
mkdir -p records
# Phones have no /tmp, and on boards it is often in memory.
export TMPDIR="${TMPDIR:-$PWD}"
if [ -n "${EMULATOR:-}" ]; then export ABEBENCH_EMULATED=yes; fi

driver() { printf '%s\n' "$1" | ${EMULATOR:-} ./abebench-driver; }
about=$(driver '{"schema":1,"task":"describe"}') || {
  echo "error: the driver does not run on this machine ($(uname -m))" >&2
  exit 1
}

# A file is one round of one table, and is kept only if whole.
answer_file() {
  name=${1#jobs/}
  if [ ! -e "$1" ] || [ -e "records/$name" ]; then return; fi
  echo "$name" >&2
  while read -r job; do
    if answer=$(driver "$job"); then
      printf '%s\n' "$answer"
    else
      echo "{\"schema\":1,\"status\":\"error\",\"reason\":\"the driver ended with status $?\"}"
    fi
  done <"$1" >records/unfinished
  mv records/unfinished "records/$name"
}

for jobs in jobs/*.digests.jsonl; do answer_file "$jobs"; done
# Each round goes through all the tables, so that a point's launches lie all over the run.
round=0
while set -- jobs/*.round-"$(printf %04d "$round")".jsonl && [ -e "$1" ]; do
  for jobs; do answer_file "$jobs"; done
  case "$about" in *'"emulated":true'*) break ;; esac
  round=$((round + 1))
done
echo "done" >&2
