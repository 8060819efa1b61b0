# shellcheck shell=bash
# What .ci/run keeps from one run to the next. It all lies outside the checkout, and can be deleted.

caches=${XDG_CACHE_HOME:-$HOME/.cache}/warpscope-ci

# Makes the builds that follow go through ccache. PREFIX is the environment with their compiler.
use_ccache() { # PREFIX
  export CMAKE_CXX_COMPILER_LAUNCHER=$PWD/.tools/ccache/bin/ccache
  export CCACHE_CONFIGPATH=/dev/null CCACHE_DIR=$caches/ccache CCACHE_MAXSIZE=3G
  # Paths count from the checkout, wherever that is.
  export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
  # A miss then costs no extra run of the preprocessor.
  export CCACHE_DEPEND=1
  # Precompiled headers need the first two, and files that were made a moment ago need the others.
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  # A new environment has the same compiler under a new date, so its packages identify it.
  CCACHE_COMPILERCHECK=string:$(cd "$1/conda-meta" && printf '%s\n' * | grep -E '^(g.._impl|binutils_impl|clang|emscripten)' | xargs)
  export CCACHE_COMPILERCHECK
}

with_emscripten_caches() { # COMMAND...
  use_ccache .env-web
  # tools/web writes the .sum files. They are enough, because Clang lists the headers in a
  # precompiled one among the dependencies of each file that uses it.
  export CCACHE_COMPILERTYPE=clang CCACHE_PCH_EXTSUM=1
  # Emscripten compiles its C and C++ libraries during the first link in each new environment.
  local emscripten=(.env-web/lib/emscripten-*) saved
  local libraries=${emscripten[0]}/cache/sysroot/lib/wasm32-emscripten
  saved=$caches/emscripten/$(sha256sum <<<"$CCACHE_COMPILERCHECK" | head -c 16).tar
  [[ ! -f $saved ]] || tar -C "$libraries" -xf "$saved"
  "$@"
  rm -rf "$caches/emscripten" && mkdir -p "$caches/emscripten"
  tar -C "$libraries" -cf "$saved.$$" . && mv "$saved.$$" "$saved"
}

# Lets the tests find the kernels and programs that earlier runs compiled. warpscope bounds the folder.
keep_compiled_test_code() {
  mkdir -p "$caches/builds" build/tests/cache/warpscope
  rm -rf build/tests/cache/warpscope/builds
  ln -s "$caches/builds" build/tests/cache/warpscope/builds
  # conda writes these anew into each environment, and a new date would outdate every program.
  touch -r .env/bin/x86_64-conda-linux-gnu-g++ .env/lib/gcc/*/*/specs .env/bin/x86_64-conda-linux-gnu-ld
  # Thumbnails are made by the code under test.
  rm -f "$caches"/builds/*.png
}
