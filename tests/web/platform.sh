#!/usr/bin/env bash
# Builds the platform's contract as WebAssembly, and runs it in Node.   platform.sh DATA_FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
if [[ ! -f $root/build/web/build.ninja ]]; then
  echo "skipped: ./run web has not been run"
  exit 77
fi
export PATH=$root/.env-web/bin:$PATH
"$root/.env/bin/ninja" -C "$root/build/web" contract
exec node --test-reporter=spec "$root/web/tests/platform.test.ts" "$root/build/web" "$1"
