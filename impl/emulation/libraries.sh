#!/bin/sh
# libraries.sh ARCHITECTURE FOLDER unpacks Debian's arm64 or armhf libraries, for cross-compiling.
# It uses package lists of its own, so it needs no root and leaves the system's packages alone.
set -eu
mkdir -p "$2"
cd "$2"
if [ ! -e unpacked ]; then
  mkdir -p lists/partial cache
  touch status
  set -- -qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State::Lists="$PWD/lists" -o Dir::State::status="$PWD/status" -o Dir::Cache="$PWD/cache"
  apt-get "$@" update
  apt-get "$@" download libssl-dev zlib1g-dev libzstd-dev libgtest-dev libgmock-dev libhwy-dev nlohmann-json3-dev
  for package in ./*.deb; do dpkg -x "$package" .; done
  rm -r ./*.deb lists cache status
  touch unpacked
fi
