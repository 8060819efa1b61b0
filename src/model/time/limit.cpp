#include "model/time/limit.h"

#include <array>

namespace warpscope {
namespace {

constexpr std::array<LimitTexts, limit_count> words{{
    {"issue", phrase("instruction slots"),
     phrase("Each scheduler starts one instruction of one warp at a time.")},
    {"fp32", phrase("FP32 arithmetic"), phrase("The lanes that add and multiply floats.")},
    {"fp64", phrase("FP64 arithmetic"), phrase("The lanes that add and multiply doubles.")},
    {"integer", phrase("integer arithmetic"),
     phrase("The lanes for indices, comparisons and bits.")},
    {"special", phrase("special functions"),
     phrase("The few lanes for roots, reciprocals, sines and conversions.")},
    {"tensor", phrase("tensor cores"), phrase("The units that multiply small matrices.")},
    {"constant", phrase("constant memory"), phrase("It serves one address at a time.")},
    {"shared", phrase("shared memory"), phrase("The banks serve one request at a time.")},
    {"l1", phrase("L1 cache"), phrase("Every global access passes through it.")},
    {"l2", phrase("L2 cache"), phrase("All multiprocessors share it, and every store goes there.")},
    {"dram", phrase("DRAM"), phrase("The card's main memory.")},
    {"atomics", phrase("atomics"), phrase("Atomics on one place take turns.")},
    {"block-starts", phrase("starting blocks"), phrase("The chip starts one block at a time.")},
    {"launch", phrase("the launch itself"), phrase("Even an empty kernel takes this long.")},
    {"memory-latency", phrase("waiting for memory"),
     phrase("Too few loads are under way to hide how long each takes.")},
    {"barriers", phrase("waiting at barriers"),
     phrase("Warps wait for the slowest of their block.")},
    {"instruction-latency", phrase("waiting for results"),
     phrase("Each instruction waits for the one before it, and too few warps fill the gaps.")},
}};

}  // namespace

const LimitTexts& words_of(Limit limit) { return words[static_cast<size_t>(limit)]; }

}  // namespace warpscope
