#!/usr/bin/env bash
# tools/check_test_report accepts a sound run of ctest, and finds each kind of fault in one.
set -euo pipefail
ctest=${1:?usage: test_report.sh CTEST}
checker=$(readlink -f "$(dirname "$0")/../../tools/check_test_report")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

expect() { # STATUS NAME SCRIPT [WHAT_THE_MACHINE_LACKS...]
  printf 'add_test([[%s]] sh -c [[%s]])\nset_tests_properties([[%s]] PROPERTIES SKIP_RETURN_CODE 77)\n' \
    "$2" "$3" "$2" >CTestTestfile.cmake
  "$ctest" --output-junit report.xml >/dev/null
  local status=0
  "$checker" report.xml "${@:4}" 2>said || status=$?
  [[ $status == "$1" ]] && { ((status == 0)) || grep -qF "${2%% *}" said; } && return
  echo "FAILED: $* ended with status $status" && cat said && exit 1
}
expect 0 All/Sound.Test/matmul_16x16 true
expect 0 GpuLab.Test 'exit 77' gpu
expect 1 GpuLab.Test 'exit 77' namespaces
expect 1 Export.Film 'echo ffmpeg is not installed; exit 77' gpu namespaces
expect 0 Sandboxed.Test 'echo no user namespaces; exit 77' namespaces
expect 1 Sandboxed.Test 'echo no user namespaces; exit 77' gpu
expect 1 Each.Test/0x55b0d851451b true
expect 1 'Each.Test/4-byte object <01-00 00-00>' true
