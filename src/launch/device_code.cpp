#include "launch/device_code.h"

#include "launch/encoding.h"

namespace warpscope {

uint64_t CompiledUnit::hash() const {
  return encoding::hash_of(file, folder, options, real_path, ptx_hash.of(as_bytes(ptx)),
                           preprocessed_hash.of(as_bytes(preprocessed)));
}

bool NvccUnit::operator==(const NvccUnit& other) const {
  return (unit == other.unit || unit->hash() == other.unit->hash()) &&
         compiled_source == other.compiled_source;
}

}  // namespace warpscope
