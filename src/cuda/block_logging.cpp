#include "cuda/block_logging.h"

#include <algorithm>
#include <map>
#include <utility>

#include "cuda/assembler.h"
#include "cuda/buffer.h"
#include "ptx/block_log.h"

namespace warpscope::cuda {

Compiled with_block_log(const Build& build) {
  return reassemble(build.compiled, ptx::with_block_log(build.compiled.ptx, build.kernel->name));
}

BlockLog log_blocks(Kernel& logged, Kernel& plain, double plain_ms, const KernelCall& launch,
                    int sm_count, const std::stop_token& stop) {
  std::vector<ptx::BlockLogEntry> entries(launch.grid.volume());
  const std::span bytes(reinterpret_cast<uint8_t*>(entries.data()),
                        entries.size() * sizeof(ptx::BlockLogEntry));
  const DeviceBuffer buffer(bytes.size());
  buffer.upload(bytes);
  logged.set_global(ptx::block_log_symbol, bytes_of_value(buffer.address()));

  BlockLog log{
      .overhead = logged.measure(launch, {seconds_of_logging}, stop).median_ms / plain_ms - 1,
      .blocks_per_sm = logged.blocks_per_sm(launch),
      .plain_blocks_per_sm = plain.blocks_per_sm(launch)};
  buffer.download(bytes);  // The log is that of the last launch.

  // The numbers of the multiprocessors may have gaps.
  std::map<uint64_t, uint16_t> sms;
  for (const auto& entry : entries) sms[entry.sm];
  uint16_t count = 0;
  const bool has_gaps = std::cmp_greater_equal(sms.rbegin()->first, sm_count);
  for (auto& [id, number] : sms) number = has_gaps ? count++ : id;
  const uint64_t first = std::ranges::min(entries, {}, &ptx::BlockLogEntry::start).start;
  log.runs.reserve(entries.size());
  for (const auto& entry : entries) {
    log.runs.push_back(
        {entry.start - first, std::max(entry.end, entry.start) - first, sms[entry.sm]});
  }
  return log;
}

}  // namespace warpscope::cuda
