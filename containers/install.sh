#!/bin/sh
# Fills an image: install.sh cpu|cuda. Compilers are there only for as long as they are needed.
set -eu
home=/opt/abebench
cuda=$([ "$1" = cuda ] && echo 1 || echo 0)

cat >$home/environment <<END
export PATH=$home/venv/bin:\$PATH LANG=C.UTF-8
export ABEBENCH_BUILD_DIR=$home/build ABEBENCH_CUDA=$cuda
END
. $home/environment
export DEBIAN_FRONTEND=noninteractive PIP_NO_CACHE_DIR=1 CARGO_HOME=$home/scratch/cargo XDG_CACHE_HOME=$home/scratch

apt_install() { apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
packages() { $home/source/scripts/system-packages --list "$@"; }
tools=""
add_tools() {
  tools="$tools $(packages "$@")"
  apt_install $tools
}
conda_install() { $home/scratch/venv/bin/python $home/source/containers/conda_install.py "$@"; }

apt-get update -qq
apt_install $(packages image)
export PIP_CERT=/etc/ssl/certs/ca-certificates.crt SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt
python3 -m venv $home/venv
package=$(ls $home/source/*.whl 2>/dev/null) || {
  package=$home/source
  add_tools headers build
}
pip install --quiet --constraint $home/source/constraints.txt "$package"

# The peers need a Python that Debian lacks, and a newer Rust.
python3 -m venv --without-pip $home/scratch/venv
pip --python $home/scratch/venv/bin/python install --quiet py-rattler==0.30.0
conda_install $home/python3.10 'python==3.10.22'
PATH=$PATH:$home/python3.10/bin
if ! abebench build --peers 2>/dev/null; then
  add_tools headers build peers
  conda_install $home/scratch/rust 'rust==1.95.0'
  PATH=$PATH:$home/scratch/rust/bin abebench build --peers
  find $home/build/*/target -type f ! -name 'abebench-*' -delete
  rm -rf $home/build/*/target/release/deps
fi
apt-get purge -y -qq --autoremove $tools >/dev/null

{
  cat $home/build/*/driver.json
  pip freeze
  dpkg-query --show
  find $home/source -type f | sort | xargs cat
} | sha256sum | cut -d' ' -f1 >$home/digest
cat >>$home/environment <<'END'
export ABEBENCH_IMAGE=1
[ -w "$HOME" ] || export XDG_CACHE_HOME="${TMPDIR:-/tmp}/abebench-$(id -u)" MPLCONFIGDIR="${TMPDIR:-/tmp}/abebench-$(id -u)"
END
apt-get clean
rm -rf $home/scratch $home/source /var/lib/apt/lists/*
chmod -R a+rX $home
