#!/usr/bin/env bash
# Runs one of web/tests in Chromium.   pages.sh PROGRAM FILE [NODE_OPTION...]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tools/environment.sh
source "$root/tools/environment.sh"
skip() {
  echo "skipped: $1"
  exit 77
}
WARPSCOPE=$(readlink -f "$1")
[[ -f $(dirname "$WARPSCOPE")/share/warpscope/web/engine.wasm ]] || skip "./run web has not been run"
CHROMIUM=$(type -P chromium || type -P chromium-browser || type -P google-chrome) || skip "Chromium is not installed"
if [[ $2 == notebook.test.ts ]]; then
  make_environment "$root/tests/web/notebook-environment.yml" "$root/.env-notebook" "$root/.tools"
  export JUPYTER=$root/.env-notebook/bin/jupyter
fi
export WARPSCOPE CHROMIUM
exec "$root/.env-web/bin/node" --test-reporter=spec "${@:3}" "$root/web/tests/$2"
