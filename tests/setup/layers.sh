#!/usr/bin/env bash
# tools/check_layers must see each kind of mistake that it is for.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$root/src" "$root/CMakeLists.txt" "$scratch"

refuses() { # FOLDER INCLUDE WORDS
  echo "#include $2" >"$scratch/src/$1/mistake.h"
  if said=$("$root/tools/check_layers" "$scratch" 2>&1); then exit 1; fi
  [[ $said == *"$3"* ]]
  rm "$scratch/src/$1/mistake.h"
}
refuses views '"cuda/buffer.h"' "does not come before"
refuses sim '"sim/trace/tracer.h"' "use each other"
refuses runtime '<cuda_runtime_api.h>' "Only cuda|runtime/api"
refuses runtime '"runtime/api/interface.h"' "use each other"
refuses draw '"scene/scene.h"' "does not come before"
refuses draw '"launch/gpu.h"' "does not come before"
refuses draw '<cairo.h>' "Only export"
