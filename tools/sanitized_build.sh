# shellcheck shell=bash

# build_sanitized FOLDER SANITIZERS TARGET, where FOLDER lies in the usual build's.
# What runs afterwards has its cache in FOLDER.
build_sanitized() {
  local project environment
  project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
  environment=$project/.env
  "$environment/bin/cmake" -S "$project" -B "$1" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Sanitized \
    -DCMAKE_MAKE_PROGRAM="$environment/bin/ninja" \
    -DCMAKE_C_COMPILER="$environment/bin/x86_64-conda-linux-gnu-gcc" \
    -DCMAKE_CXX_COMPILER="$environment/bin/x86_64-conda-linux-gnu-g++" \
    -DCMAKE_PREFIX_PATH="$environment" -DCMAKE_BUILD_RPATH="$environment/lib" \
    -DCMAKE_CXX_FLAGS="-Og -fsanitize=$2 -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  "$environment/bin/ninja" --quiet -C "$1" -j "$(nproc)" "$3"
  # The tests compile a user's kernel in a child process, which need not be instrumented.
  ln -sf ../warpscope "$1/warpscope"
  # The CPU's speed is remembered, and a sanitized build measures a tenth of it.
  export XDG_CACHE_HOME=$1/cache
}
