#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "ptx/parser.h"
#include "sim/device.h"

namespace warpscope::test {

/// A kernel whose body is written in PTX, loaded on a device of its own. The body starts with the
/// address of `words` in %out, the thread's index in %t and the block's index in %b. It can use the
/// shared array `tile`, the barrier object `gate`, the function `seven`, and the registers %p<4>,
/// %h<4>, %r<8> and %d<4>.
struct PtxKernel {
  PtxKernel(const std::string& body, uint32_t blocks, uint32_t threads,
            sim::Device::Variables storage = sim::Device::Variables::real)
      : device(storage) {
    const std::string text = R"(.version 8.0
.target sm_90
.address_size 64
.func (.param .b32 result) seven() { st.param.b32 [result], 7; ret; }
.visible .entry k(.param .u64 words) {
  .reg .pred %p<4>;
  .reg .b16 %h<4>;
  .reg .b32 %r<8>, %t, %b;
  .reg .b64 %d<4>, %out;
  .shared .align 16 .b8 tile[1024];
  .shared .align 8 .b64 gate;
  ld.param.u64 %out, [words];
  mov.u32 %t, %tid.x;
  mov.u32 %b, %ctaid.x;
)" + body + "\n}";
    module = std::make_shared<const ptx::Module>(ptx::parse(text, ""));
    launch = std::make_shared<sim::DeviceLaunch>(
        device.launch_of(device.load(std::make_shared<const sim::ModuleCode>(module)), "k"));
    launch->grid = {blocks};
    launch->block = {threads};
    launch->generation = arch::nearest_generation(90);
    launch->instruction_budget = 100'000;
    sim::Buffer buffer{.name = "words", .bytes = 4 * words.size()};
    if (storage == sim::Device::Variables::real) {
      buffer.data = reinterpret_cast<uint8_t*>(words.data());
    } else {
      buffer.generate = [](uint64_t, std::span<uint8_t> out) { std::ranges::fill(out, 0); };
    }
    address = device.memory().add(std::move(buffer));
    std::memcpy(launch->parameters.data(), &address, sizeof address);
  }

  std::vector<uint32_t> words = std::vector<uint32_t>(256);
  uint64_t address = 0;
  sim::Device device;
  std::shared_ptr<const ptx::Module> module;
  std::shared_ptr<sim::DeviceLaunch> launch;
};

}  // namespace warpscope::test
