#!/bin/sh
# Brings .venv up to the pinned versions; with "server" or "ray", that extra too; with "dev", both and the development
# tools. Everything it prints goes to stderr.
set -eu
exec >&2 </dev/null
cd "$(dirname "$0")/.."

UV_VERSION=0.14.0
part=${1:-app}
stamp=.venv/installed-$part

# The folder is part of it because the editable install points there.
wanted=$({ pwd -P; cat pyproject.toml requirements.txt; } | cksum)
if [ -x .venv/bin/python ] && [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$wanted" ]; then
    exit 0
fi

fail() {
    echo "talewright: $1"
    exit 1
}

get_uv() {
    python=$(command -v python3 || command -v python) || fail "Found neither uv nor Python. Install one of them."
    echo "Installing uv $UV_VERSION into .uv/"
    if "$python" -m venv --clear .uv >/dev/null 2>&1; then
        .uv/bin/python -m pip install --quiet --disable-pip-version-check "uv==$UV_VERSION"
    elif "$python" -m pip --version >/dev/null 2>&1; then
        # Debian and Ubuntu leave ensurepip out. With --target, pip also works on an externally managed Python.
        "$python" -m pip install --quiet --disable-pip-version-check --upgrade --target .uv "uv==$UV_VERSION"
    else
        fail "$python has neither venv nor pip. Install uv, or on Debian and Ubuntu: sudo apt install python3-venv"
    fi || fail "Could not install uv; the cause is above."
}

if ! uv=$(command -v uv); then
    uv=.uv/bin/uv
    case $("$uv" --version 2>/dev/null) in
        "uv $UV_VERSION" | "uv $UV_VERSION "*) ;;
        *) get_uv ;;
    esac
fi

if [ ! -x .venv/bin/python ]; then
    "$uv" venv --quiet --relocatable --clear .venv || fail "Could not create .venv; the cause is above."
fi

# Remembered, or the next update would swap a CPU build of torch for gigabytes of CUDA.
if [ -z "${UV_TORCH_BACKEND:-}" ] && [ -f .venv/torch-backend ]; then
    UV_TORCH_BACKEND=$(cat .venv/torch-backend)
    export UV_TORCH_BACKEND
fi

# The pins are constraints, not a list to install: a CPU build of torch then brings no CUDA packages.
# Without bytecode, the first start takes three times as long, and so does every start where Python may not write it.
set -- --python .venv/bin/python --compile-bytecode --constraints requirements.txt
case $part in
    app) set -- "$@" --editable . ;;
    server | ray) set -- "$@" --editable ".[$part]" ;;
    dev) set -- "$@" --editable ".[server,ray]" --group dev ;;
    *) fail "There is no part called $part. Choose server, ray or dev." ;;
esac
echo "Installing the pinned packages into .venv/"
"$uv" pip install "$@" || fail "Could not install the packages; the cause is above. Run the command again to retry."

[ -z "${UV_TORCH_BACKEND:-}" ] || echo "$UV_TORCH_BACKEND" >.venv/torch-backend
echo "$wanted" >"$stamp"
