#include "arch/constants.h"

#include <array>

namespace warpscope::arch {
namespace {

constexpr auto keys = std::to_array<ConstantKey>({
    {"launch_us", &Constants::launch_us, 0, 1000},
    {"block_start_cycles", &Constants::block_start_cycles, 0, 1000},
    {"block_turnaround", &Constants::block_turnaround, 0, 1e5},
    {"arithmetic_latency", &Constants::arithmetic_latency, 1, 1000},
    {"fp64_latency", &Constants::fp64_latency, 1, 1000},
    {"special_latency", &Constants::special_latency, 1, 1000},
    {"branch_latency", &Constants::branch_latency, 0, 1000},
    {"barrier_latency", &Constants::barrier_latency, 0, 1000},
    {"shared_latency", &Constants::shared_latency, 1, 1000},
    {"l1_latency", &Constants::l1_latency, 1, 1e4},
    {"l2_latency", &Constants::l2_latency, 1, 1e4},
    {"dram_latency", &Constants::dram_latency, 1, 1e4},
    {"dram_spread", &Constants::dram_spread, 0, 1000},
    {"dram_queueing", &Constants::dram_queueing, 0, 1000},
    {"issue_lanes", &Constants::issue_lanes, 1, 1024},
    {"integer_lanes", &Constants::integer_lanes, 0.1, 1024},
    {"multiply_lanes", &Constants::multiply_lanes, 0.1, 1024},
    {"fp64_lanes", &Constants::fp64_lanes, 0.1, 1024},
    {"special_lanes", &Constants::special_lanes, 0.1, 1024},
    {"tensor_products", &Constants::tensor_products, 0, 1e5},
    {"access_lanes", &Constants::access_lanes, 1, 1024},
    {"l1_kb", &Constants::l1_kb, 0, 4096},
    {"pass_cycles", &Constants::pass_cycles, 0.1, 100},
    {"l2_sectors", &Constants::l2_sectors, 0.01, 100},
    {"l2_requests", &Constants::l2_requests, 0.01, 100},
    {"l2_share", &Constants::l2_share, 0.01, 1},
    {"dram_share", &Constants::dram_share, 0.01, 2},
    {"dram_scatter", &Constants::dram_scatter, 1, 100},
    {"dram_granule", &Constants::dram_granule, 32, 128},
    {"atomic_cycles", &Constants::atomic_cycles, 0.01, 1e4},
    {"float_atomic_cycles", &Constants::float_atomic_cycles, 0.01, 1e4},
});

/// These values were measured on an H100 with kernels/probes/timing.cu, except for the numbers of
/// units and the sizes, which come from the programming guide.
constexpr Constants hopper{.launch_us = 0.931,
                           .block_start_cycles = 1.19,
                           .block_turnaround = 278,
                           .arithmetic_latency = 3.86,
                           .fp64_latency = 7.76,
                           .special_latency = 15,
                           .branch_latency = 11.6,
                           .barrier_latency = 9.88,
                           .shared_latency = 23.1,
                           .l1_latency = 37.1,
                           .l2_latency = 290,
                           .dram_latency = 741,
                           .dram_spread = 50.3,
                           .dram_queueing = 36.9,
                           .issue_lanes = 128,
                           .integer_lanes = 64,
                           .multiply_lanes = 64,
                           .fp64_lanes = 64,
                           .special_lanes = 16,
                           .tensor_products = 1280,
                           .access_lanes = 32,
                           .l1_kb = 256,
                           .pass_cycles = 1,
                           .l2_sectors = 1.13,
                           .l2_requests = 0.561,
                           .l2_share = 0.5,
                           .dram_share = 0.887,
                           .dram_scatter = 1.5,
                           .dram_granule = 64,
                           .atomic_cycles = 1.45,
                           .float_atomic_cycles = 3.48};

/// The published figures of one generation; docs/prediction.md lists the sources. All other
/// constants take Hopper's values.
struct Published {
  int capability;
  double arithmetic, shared, l1, l2, dram;                    // Latencies.
  double issue, integer, multiply, fp64, special, tensor;     // Execution units.
  double l1_kb, pass_cycles, l2_sectors, dram_share, atomic;  // The memory system.
};

// clang-format off
constexpr auto published = std::to_array<Published>({
  //    latencies                 lanes                          memory
  { 10, 20, 36, 250, 470, 470,    8,   8,   2,   8,  2,    0,    0, 2, 4,    0.86, 470},
  { 13, 24, 38, 250, 440, 440,    8,   8,   2,   1,  2,    0,    0, 2, 4,    0.89, 440},
  { 20, 18, 50,  96, 371, 513,   32,  32,  16,   4,  4,    0,   64, 2, 0.5,  0.91, 9},
  { 30,  9, 47, 110, 222, 301,  160, 160,  32,   8, 32,    0,    0, 1, 0.93, 0.8,  1.45},
  { 35,  9, 47, 110, 222, 301,  160, 160,  32,  64, 32,    0,    0, 1, 0.93, 0.8,  1.45},
  { 50,  6, 23,  82, 207, 368,  128, 128,  43,   4, 32,    0,    0, 1, 0.75, 0.8,  1.45},
  { 60,  6, 24,  82, 234, 400,   64,  64,  21,  32, 16,    0,   24, 1, 0.68, 0.7,  1.45},
  { 61,  6, 23,  82, 216, 400,  128, 128,  43,   4, 32,    0,    0, 1, 1,    0.84, 1.45},
  { 70,  4, 19,  30, 215, 437,  128,  64,  64,  32, 16,  512,  128, 1, 0.61, 0.89, 1.45},
  { 75,  4, 19,  32, 188, 434,  128,  64,  64,   2, 16,  512,   96, 2, 0.62, 0.69, 1.45},
  { 80,  4, 25,  36, 213, 575,  128,  64,  64,  32, 16, 1024,  192, 1, 1.1,  0.89, 1.45},
  { 86,  4, 25,  36, 213, 575,  128,  64,  64,   2, 16,  512,  128, 1, 0.58, 0.94, 1.45},
  { 89,  4, 26,  36, 277, 632,  128,  64,  64,   2, 16,  512,  128, 1, 0.46, 0.89, 1.45},
});
// clang-format on

Constants constants_from(const Published& row) {
  Constants constants = hopper;
  const double slower = row.arithmetic / 4;
  constants.arithmetic_latency = row.arithmetic;
  // Before compute capability 1.3, the compiler turned doubles into floats.
  constants.fp64_latency = row.capability < 13 ? row.arithmetic
                           : row.fp64 >= 32    ? 2 * row.arithmetic
                                               : 48;
  constants.special_latency = row.arithmetic + 14;
  constants.branch_latency = row.arithmetic + 6;
  constants.barrier_latency = row.arithmetic + 8;
  constants.shared_latency = row.shared;
  constants.l1_latency = row.l1;
  constants.l2_latency = row.l2;
  constants.dram_latency = row.dram;
  constants.dram_spread *= row.dram / hopper.dram_latency;
  constants.dram_queueing *= row.dram / hopper.dram_latency;
  constants.issue_lanes = row.issue;
  constants.integer_lanes = row.integer;
  constants.multiply_lanes = row.multiply;
  constants.fp64_lanes = row.fp64;
  constants.special_lanes = row.special;
  constants.tensor_products = row.tensor;
  constants.access_lanes = row.capability >= 86 ? 16 : 32;
  constants.l1_kb = row.l1_kb;
  constants.pass_cycles = row.pass_cycles;
  constants.l2_sectors = row.l2_sectors;
  constants.l2_requests = row.l2_sectors;
  // Like Hopper's, the A100's L2 has two halves that each keep their own copy of a line.
  constants.l2_share = row.capability == 80 ? hopper.l2_share : 0.9;
  constants.dram_share = row.dram_share;
  constants.dram_granule = row.capability >= 70 ? 64 : 32;
  constants.atomic_cycles = row.atomic;
  constants.float_atomic_cycles = row.atomic + 2 * slower;
  // These generations predate CUDA graphs, so each launch has to come from the host.
  if (row.capability < 70) constants.launch_us = 4;
  return constants;
}

}  // namespace

std::span<const ConstantKey> constant_keys() { return keys; }

Constants generation_constants(int capability) {
  // Consumer GPUs from compute capability 12.0 onwards are modelled like 8.9.
  if (capability >= 90 && capability < 120) return hopper;
  const Published* nearest = published.data();
  for (const Published& row : published) {
    if (row.capability <= capability) nearest = &row;
  }
  return constants_from(*nearest);
}

}  // namespace warpscope::arch
