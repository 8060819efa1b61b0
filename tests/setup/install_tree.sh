#!/usr/bin/env bash
# The install tree, moved, and run from another folder with an empty environment.
set -euo pipefail
cmake=${1:?usage: install_tree.sh CMAKE BUILD} build=${2:?}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$cmake" --install "$build" --prefix "$scratch/first" >/dev/null
tree="$scratch/moved Übung"
mv "$scratch/first" "$tree"
mkdir "$scratch/work"
cd "$scratch/work"

check() { "${@:2}" >out 2>&1 || { echo "FAILED: $1" && cat out && exit 1; }; }
bare() { env -i HOME="$scratch" LD_DEBUG=files LD_DEBUG_OUTPUT=loaded "$tree/bin/warpscope" "$@"; }

cat >half.cu <<'END'
#include <cuda_fp16.h>
#include <cuda/std/limits>
__global__ void halve(float* x) { x[0] = __half2float(__float2half(cuda::std::numeric_limits<char>::digits)); }
END
check "a built-in kernel runs" bare run matmul-tiled --backend emulator
check "CUDA's headers are there" bare run half.cu --backend emulator --arg 'f32[1]:zeros'
for kernel in matmul-tensor matmul-half-inputs; do
  words=(run "$kernel" --backend emulator --size 40 --json)
  check "$kernel runs without NVIDIA's mma.h" bare "${words[@]}"
  cp out said
  check "and counts what it counts with it" diff said <("$build/warpscope" "${words[@]}")
done
check "no header is there that NVIDIA's licence does not list" test -z "$(find "$tree" -name mma.h -o \
  -name cooperative_groups.h -o -name cuda_runtime.h -o -name 'curand*' -o -name driver_types.h)"
printf '%s\n' '#include <cooperative_groups.h>' \
  '__global__ void rank(int* x) { x[0] = cooperative_groups::this_thread_block().size(); }' >groups.cu
groups=(run groups.cu --backend emulator --arg 'i32[1]:zeros')
bare "${groups[@]}" >said 2>&1 || true
check "a kernel that needs one says how to get it" grep -F "'warpscope setup'" said
check "a lesson becomes a deck" bare export lesson threads --backend emulator -o deck.pdf
if [[ -f $build/share/warpscope/web/engine.wasm ]]; then
  check "a kernel becomes a live page" bare export result half.cu --arg 'f32[1]:zeros' -o page.html
  check "which has its engine" grep -qF 'id="engine.wasm"' page.html
fi
rm -rf "$tree/share/warpscope/web"
bare export grid -o none.html >said 2>&1 || true
check "without the engine, it says how to get it" grep -F './run web' said
check "the notebook's package is there" test -s "$tree/share/warpscope/python/warpscope/cell.py"
printf '%s\n' '#include <cstdio>' '__global__ void say() { printf("hello\n"); }' \
  'int main() { say<<<1, 1>>>(); cudaDeviceSynchronize(); }' >hello.cu
bare exec hello.cu >said 2>&1 || true
check "without nvcc, it says how to get one" grep -F "'warpscope setup'" said
mkdir tools
ln -s "$build/share/warpscope/nvcc" tools/nvcc
printf '#!/bin/sh\nexec "%s" "$@"\n' "$(readlink "$build/share/warpscope/host-compiler")" >tools/g++
chmod +x tools/g++
check "a program is built with the nvcc on PATH" env -i HOME="$scratch" PATH="$PWD/tools:/usr/bin:/bin" \
  "$tree/bin/warpscope" exec hello.cu --check
cp out said
check "and it runs" grep -x hello said

# An old bubblewrap, and then a micromamba that links to the build's own toolkit instead of fetching.
mkdir -p old/bin
printf '#!/bin/sh\nexec "%s" "$@"\n' "$build/share/warpscope/nvcc" >old/bin/nvcc
printf '#!/bin/sh\necho "bwrap: Unknown option --disable-userns" >&2; exit 1\n' >old/bin/bwrap
environment=$(dirname "$(readlink -f "$build/share/warpscope/nvcc")")/..
cat >old/bin/micromamba <<END
#!/bin/sh
mkdir "\$4" && ln -s "$environment/bin" "$environment/targets" "\$4" && cp "\$6" "$PWD/fetched.yml"
END
chmod +x old/bin/*
with_old() { env -i HOME="$scratch" PATH="$PWD/old/bin:$PWD/tools:/usr/bin:/bin" "$tree/bin/warpscope" "$@"; }
with_old exec hello.cu --sandbox >said 2>&1 || true
check "an old bubblewrap is named as the cause" grep -F 'needs bubblewrap 0.8' said
printf '#!/bin/sh\necho "Cuda compilation tools, release 11.8, V11.8.89"\n' >old/bin/nvcc
with_old exec hello.cu >said 2>&1 || true
check "another CUDA's nvcc is refused with the way out" grep -F "'warpscope setup'" said
check "setup succeeds" with_old setup
check "it asks for nvcc, and not for the window's libraries" \
  test "$(grep -c -E 'cuda-nvcc|gxx|imgui' fetched.yml)" = 2
check "afterwards a program is built, whatever PATH has" with_old exec hello.cu
check "and the kernel has its header" with_old "${groups[@]}"

check "the desktop entry and its icon are there" test -s "$tree/share/applications/warpscope.desktop" \
  -a -s "$tree/share/icons/hicolor/scalable/apps/warpscope.svg"
check "nothing links out of the tree" test -z "$(find "$tree" -type l)"

sed -n 's/.*calling init: //p' loaded.* | sort -u >libraries
check "NVRTC's built-ins were loaded" grep libnvrtc-builtins libraries
check "only the tree's and the system's libraries were" \
  test -z "$(grep -v -F "$tree/" libraries | grep -v -E '^/(usr/)?(lib|local/cuda)')"
