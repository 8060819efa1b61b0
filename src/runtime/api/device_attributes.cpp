#include "runtime/api/device_attributes.h"

#include <algorithm>
#include <array>

#include "base/lanes.h"

namespace warpscope::runtime {
namespace {

struct AttributeSince {
  int capability;
  cudaDeviceAttr attribute;
  int value;
};

/// The attributes that follow from the compute capability. A later row replaces an earlier one.
// clang-format off
constexpr auto attributes_by_generation = std::to_array<AttributeSince>({
    {10, cudaDevAttrMaxBlockDimZ, 64}, {10, cudaDevAttrMaxGridDimY, 65535},
    {10, cudaDevAttrTotalConstantMemory, 65536}, {10, cudaDevAttrWarpSize, 32}, {10, cudaDevAttrMaxPitch, INT32_MAX},
    {10, cudaDevAttrTextureAlignment, 512}, {10, cudaDevAttrSurfaceAlignment, 512},
    {10, cudaDevAttrTexturePitchAlignment, 32}, {10, cudaDevAttrPciDeviceId, 1},
    {10, cudaDevAttrMaxTexture1DLinearWidth, 1 << 27}, {10, cudaDevAttrMaxTexture1DWidth, 8192},
    {10, cudaDevAttrMaxTexture2DWidth, 65536}, {10, cudaDevAttrMaxTexture2DHeight, 32768},
    {10, cudaDevAttrMaxTexture3DWidth, 2048}, {10, cudaDevAttrMaxTexture3DHeight, 2048},
    {10, cudaDevAttrMaxTexture3DDepth, 2048},
    {11, cudaDevAttrGpuOverlap, 1},
    {12, cudaDevAttrCanMapHostMemory, 1}, {12, cudaDevAttrHostRegisterSupported, 1},
    {20, cudaDevAttrConcurrentKernels, 1}, {20, cudaDevAttrUnifiedAddressing, 1},
    {20, cudaDevAttrLocalL1CacheSupported, 1}, {20, cudaDevAttrGlobalL1CacheSupported, 1},
    {20, cudaDevAttrMaxTexture1DWidth, 65536}, {20, cudaDevAttrMaxTexture2DHeight, 65536},
    {30, cudaDevAttrMaxTexture3DWidth, 4096},
    {30, cudaDevAttrMaxTexture3DHeight, 4096}, {30, cudaDevAttrMaxTexture3DDepth, 4096},
    {35, cudaDevAttrStreamPrioritiesSupported, 1},
    {60, cudaDevAttrConcurrentManagedAccess, 1}, {60, cudaDevAttrComputePreemptionSupported, 1},
    {60, cudaDevAttrMemoryPoolsSupported, 1},
    {60, cudaDevAttrCanUseHostPointerForRegisteredMem, 1}, {60, cudaDevAttrHostRegisterReadOnlySupported, 1},
    {60, cudaDevAttrMaxTexture1DLinearWidth, 1 << 28}, {60, cudaDevAttrMaxTexture1DWidth, 131072},
    {60, cudaDevAttrMaxTexture2DWidth, 131072}, {60, cudaDevAttrMaxTexture3DWidth, 16384},
    {60, cudaDevAttrMaxTexture3DHeight, 16384}, {60, cudaDevAttrMaxTexture3DDepth, 16384},
    // These limits are an H100's. GPUs before 6.0 have smaller ones.
    {20, cudaDevAttrMaxTexture1DLayeredWidth, 32768}, {20, cudaDevAttrMaxTexture1DLayeredLayers, 2048},
    {20, cudaDevAttrMaxTexture2DLayeredWidth, 32768}, {20, cudaDevAttrMaxTexture2DLayeredHeight, 32768},
    {20, cudaDevAttrMaxTexture2DLayeredLayers, 2048}, {20, cudaDevAttrMaxTextureCubemapWidth, 32768},
    {20, cudaDevAttrMaxTextureCubemapLayeredWidth, 32768}, {20, cudaDevAttrMaxTextureCubemapLayeredLayers, 2046},
    {20, cudaDevAttrMaxTexture2DGatherWidth, 32768}, {20, cudaDevAttrMaxTexture2DGatherHeight, 32768},
    {20, cudaDevAttrMaxTexture3DWidthAlt, 8192}, {20, cudaDevAttrMaxTexture3DHeightAlt, 8192},
    {20, cudaDevAttrMaxTexture3DDepthAlt, 32768}, {20, cudaDevAttrMaxTexture2DLinearWidth, 131072},
    {20, cudaDevAttrMaxTexture2DLinearHeight, 65000}, {20, cudaDevAttrMaxTexture2DLinearPitch, 2097120},
    {20, cudaDevAttrMaxTexture1DMipmappedWidth, 32768}, {20, cudaDevAttrMaxTexture2DMipmappedWidth, 32768},
    {20, cudaDevAttrMaxTexture2DMipmappedHeight, 32768}, {20, cudaDevAttrMaxSurface1DWidth, 32768},
    {20, cudaDevAttrMaxSurface2DWidth, 131072}, {20, cudaDevAttrMaxSurface2DHeight, 65536},
    {20, cudaDevAttrMaxSurface3DWidth, 16384}, {20, cudaDevAttrMaxSurface3DHeight, 16384},
    {20, cudaDevAttrMaxSurface3DDepth, 16384}, {20, cudaDevAttrMaxSurface1DLayeredWidth, 32768},
    {20, cudaDevAttrMaxSurface1DLayeredLayers, 2048}, {20, cudaDevAttrMaxSurface2DLayeredWidth, 32768},
    {20, cudaDevAttrMaxSurface2DLayeredHeight, 32768}, {20, cudaDevAttrMaxSurface2DLayeredLayers, 2048},
    {20, cudaDevAttrMaxSurfaceCubemapWidth, 32768}, {20, cudaDevAttrMaxSurfaceCubemapLayeredWidth, 32768},
    {20, cudaDevAttrMaxSurfaceCubemapLayeredLayers, 2046},
});
// clang-format on

}  // namespace

int attribute_of(const EmulatedDevice& device, cudaDeviceAttr attribute) {
  const arch::GpuProfile& gpu = device.gpu;
  const arch::Generation& generation = gpu.generation;
  const arch::ReportedProperties& reported = gpu.reported;
  // Without a width in the profile, the clock is chosen so that the two give the right bandwidth.
  const int bus_bits = reported.bus_bits > 0 ? reported.bus_bits : 256;
  const auto of_gpu = std::to_array<std::pair<cudaDeviceAttr, int>>({
      {cudaDevAttrMaxThreadsPerBlock, generation.threads_per_block},
      {cudaDevAttrMaxBlockDimX, generation.threads_per_block},
      {cudaDevAttrMaxBlockDimY, generation.threads_per_block},
      {cudaDevAttrMaxGridDimX, generation.capability < 30 ? 65535 : INT32_MAX},
      {cudaDevAttrMaxGridDimZ, generation.capability < 20 ? 1 : 65535},
      {cudaDevAttrMaxSharedMemoryPerBlock, std::min(48 << 10, generation.shared_per_block())},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, generation.shared_per_block()},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, generation.shared_kb_per_sm << 10},
      {cudaDevAttrReservedSharedMemoryPerBlock, generation.shared_reserved},
      {cudaDevAttrMaxRegistersPerBlock, std::min(generation.registers_per_sm, 65536)},
      {cudaDevAttrMaxRegistersPerMultiprocessor, generation.registers_per_sm},
      {cudaDevAttrMaxThreadsPerMultiProcessor, generation.warps_per_sm * warp_size},
      {cudaDevAttrMaxBlocksPerMultiprocessor, generation.blocks_per_sm},
      {cudaDevAttrMultiProcessorCount, gpu.sms},
      {cudaDevAttrClockRate, static_cast<int>(1e3 * gpu.clock_mhz)},
      {cudaDevAttrGlobalMemoryBusWidth, bus_bits},
      {cudaDevAttrMemoryClockRate,
       static_cast<int>(reported.memory_clock_mhz > 0 ? 1e3 * reported.memory_clock_mhz
                                                      : gpu.dram_gb_per_s * 4e6 / bus_bits)},
      {cudaDevAttrEccEnabled, reported.has_ecc ? 1 : 0},
      {cudaDevAttrAsyncEngineCount, reported.copy_engines > 0    ? reported.copy_engines
                                    : generation.capability > 10 ? 2
                                                                 : 0},
      {cudaDevAttrL2CacheSize, static_cast<int>(1024 * gpu.l2_kb)},
      {cudaDevAttrMaxPersistingL2CacheSize, static_cast<int>(device.most_persisting_l2_bytes())},
      {cudaDevAttrManagedMemory, device.has_managed_memory() ? 1 : 0},
      {cudaDevAttrCooperativeLaunch, device.has_cooperative_launch() ? 1 : 0},
      {cudaDevAttrMaxAccessPolicyWindowSize, generation.capability >= 80 ? 128 << 20 : 0},
      {cudaDevAttrComputeCapabilityMajor, generation.capability / 10},
      {cudaDevAttrComputeCapabilityMinor, generation.capability % 10},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio,
       static_cast<int>(generation.fp32_units / std::max(gpu.constants().fp64_lanes, 1.0))},
  });
  for (const auto& [name, value] : of_gpu) {
    if (name == attribute) return value;
  }
  int value = 0;
  for (const AttributeSince& row : attributes_by_generation) {
    if (row.attribute == attribute && row.capability <= generation.capability) value = row.value;
  }
  return value;
}

cudaDeviceProp properties_of(const EmulatedDevice& device) {
  const arch::GpuProfile& gpu = device.gpu;
  cudaDeviceProp out{};
  (gpu.reported.name.empty() ? gpu.full_name : gpu.reported.name)
      .copy(out.name, sizeof out.name - 1);
  out.totalGlobalMem = device.memory_bytes();
  // clang-format off
#define TAKE(member, attribute) out.member = attribute_of(device, cudaDevAttr##attribute)
  TAKE(major, ComputeCapabilityMajor); TAKE(minor, ComputeCapabilityMinor); TAKE(warpSize, WarpSize);
  TAKE(multiProcessorCount, MultiProcessorCount); TAKE(maxThreadsPerBlock, MaxThreadsPerBlock);
  TAKE(maxThreadsDim[0], MaxBlockDimX); TAKE(maxThreadsDim[1], MaxBlockDimY); TAKE(maxThreadsDim[2], MaxBlockDimZ);
  TAKE(maxGridSize[0], MaxGridDimX); TAKE(maxGridSize[1], MaxGridDimY); TAKE(maxGridSize[2], MaxGridDimZ);
  TAKE(sharedMemPerBlock, MaxSharedMemoryPerBlock); TAKE(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
  TAKE(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
  TAKE(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock); TAKE(totalConstMem, TotalConstantMemory);
  TAKE(regsPerBlock, MaxRegistersPerBlock); TAKE(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
  TAKE(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
  TAKE(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor); TAKE(memPitch, MaxPitch);
  TAKE(memoryBusWidth, GlobalMemoryBusWidth); TAKE(l2CacheSize, L2CacheSize); TAKE(pciDeviceID, PciDeviceId);
  TAKE(textureAlignment, TextureAlignment); TAKE(texturePitchAlignment, TexturePitchAlignment);
  TAKE(surfaceAlignment, SurfaceAlignment); TAKE(maxTexture1D, MaxTexture1DWidth);
  TAKE(maxTexture2D[0], MaxTexture2DWidth); TAKE(maxTexture2D[1], MaxTexture2DHeight);
  TAKE(maxTexture3D[0], MaxTexture3DWidth); TAKE(maxTexture3D[1], MaxTexture3DHeight);
  TAKE(maxTexture3D[2], MaxTexture3DDepth); TAKE(maxTextureCubemap, MaxTextureCubemapWidth);
  TAKE(maxTexture1DLayered[0], MaxTexture1DLayeredWidth); TAKE(maxTexture1DLayered[1], MaxTexture1DLayeredLayers);
  TAKE(maxTexture2DLayered[0], MaxTexture2DLayeredWidth); TAKE(maxTexture2DLayered[1], MaxTexture2DLayeredHeight);
  TAKE(maxTexture2DLayered[2], MaxTexture2DLayeredLayers); TAKE(maxSurface1D, MaxSurface1DWidth);
  TAKE(maxSurface2D[0], MaxSurface2DWidth); TAKE(maxSurface2D[1], MaxSurface2DHeight);
  TAKE(canMapHostMemory, CanMapHostMemory); TAKE(concurrentKernels, ConcurrentKernels);
  TAKE(asyncEngineCount, AsyncEngineCount); TAKE(unifiedAddressing, UnifiedAddressing);
  TAKE(streamPrioritiesSupported, StreamPrioritiesSupported); TAKE(managedMemory, ManagedMemory);
  TAKE(globalL1CacheSupported, GlobalL1CacheSupported); TAKE(localL1CacheSupported, LocalL1CacheSupported);
  TAKE(concurrentManagedAccess, ConcurrentManagedAccess); TAKE(cooperativeLaunch, CooperativeLaunch);
  TAKE(computePreemptionSupported, ComputePreemptionSupported);
  TAKE(hostRegisterSupported, HostRegisterSupported); TAKE(memoryPoolsSupported, MemoryPoolsSupported);
  TAKE(persistingL2CacheMaxSize, MaxPersistingL2CacheSize); TAKE(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize);
  TAKE(ECCEnabled, EccEnabled); TAKE(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem);
  TAKE(hostRegisterReadOnlySupported, HostRegisterReadOnlySupported);
  TAKE(maxTexture2DLinear[0], MaxTexture2DLinearWidth); TAKE(maxTexture2DLinear[1], MaxTexture2DLinearHeight);
  TAKE(maxTexture2DLinear[2], MaxTexture2DLinearPitch); TAKE(maxTexture1DMipmap, MaxTexture1DMipmappedWidth);
  TAKE(maxTexture2DMipmap[0], MaxTexture2DMipmappedWidth); TAKE(maxTexture2DMipmap[1], MaxTexture2DMipmappedHeight);
  TAKE(maxTexture2DGather[0], MaxTexture2DGatherWidth); TAKE(maxTexture2DGather[1], MaxTexture2DGatherHeight);
  TAKE(maxTexture3DAlt[0], MaxTexture3DWidthAlt); TAKE(maxTexture3DAlt[1], MaxTexture3DHeightAlt);
  TAKE(maxTexture3DAlt[2], MaxTexture3DDepthAlt); TAKE(maxTextureCubemapLayered[0], MaxTextureCubemapLayeredWidth);
  TAKE(maxTextureCubemapLayered[1], MaxTextureCubemapLayeredLayers); TAKE(maxSurface3D[0], MaxSurface3DWidth);
  TAKE(maxSurface3D[1], MaxSurface3DHeight); TAKE(maxSurface3D[2], MaxSurface3DDepth);
  TAKE(maxSurface1DLayered[0], MaxSurface1DLayeredWidth); TAKE(maxSurface1DLayered[1], MaxSurface1DLayeredLayers);
  TAKE(maxSurface2DLayered[0], MaxSurface2DLayeredWidth); TAKE(maxSurface2DLayered[1], MaxSurface2DLayeredHeight);
  TAKE(maxSurface2DLayered[2], MaxSurface2DLayeredLayers); TAKE(maxSurfaceCubemap, MaxSurfaceCubemapWidth);
  TAKE(maxSurfaceCubemapLayered[0], MaxSurfaceCubemapLayeredWidth);
  TAKE(maxSurfaceCubemapLayered[1], MaxSurfaceCubemapLayeredLayers);
#if CUDART_VERSION < 13000
  TAKE(clockRate, ClockRate); TAKE(memoryClockRate, MemoryClockRate); TAKE(deviceOverlap, GpuOverlap);
#endif
#undef TAKE
  // clang-format on
  return out;
}

}  // namespace warpscope::runtime
