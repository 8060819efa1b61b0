// CUDA's arrays, and texture and surface objects.

#include <algorithm>
#include <bit>

#include "runtime/copies.h"

namespace warpscope::runtime {
namespace {

using sim::Texture;
using When = std::optional<cudaStream_t>;

/// An array's handle is the address of its memory, whose rows have no gaps.
const ArrayShape& shape_of(Runtime& runtime, cudaArray_const_t array) {
  const LiveAllocation* const found = runtime.allocations.find(array);
  require(found != nullptr && found->kind == Allocations::Kind::array && !found->freed_at,
          cudaErrorInvalidResourceHandle);
  return runtime.arrays.at(found->address);
}

Texture texels_of(const cudaChannelFormatDesc& format) {
  const std::array bits{format.x, format.y, format.z, format.w};
  const auto channels = std::ranges::count(bits, format.x);
  if (format.f > cudaChannelFormatKindNone)
    refuse_feature(tr("compressed and packed formats of textures"));
  require(format.f != cudaChannelFormatKindNone &&
              (format.x == 16 || format.x == 32 ||
               (format.x == 8 && format.f != cudaChannelFormatKindFloat)) &&
              channels != 3 && std::count(bits.begin() + channels, bits.end(), 0) == 4 - channels,
          cudaErrorInvalidChannelDescriptor);
  return {.element = static_cast<Texture::Element>(format.f),
          .channels = static_cast<uint32_t>(channels),
          .channel_bytes = static_cast<uint32_t>(format.x / 8)};
}

Texture whole_of(Runtime& runtime, cudaArray_const_t array) {
  const ArrayShape& shape = shape_of(runtime, array);
  Texture texture = texels_of(shape.format);
  texture.address = reinterpret_cast<uintptr_t>(array);
  texture.width = shape.size.width;
  texture.height = std::max<size_t>(shape.size.height, 1);
  texture.depth = std::max<size_t>(shape.size.depth, 1);
  return texture;
}

cudaError_t allocate_array(const char* name, cudaArray_t* array,
                           const cudaChannelFormatDesc* format, cudaExtent size, unsigned flags) {
  return Runtime::call(name, [&](Runtime& runtime) {
    constexpr size_t longest = 131072;
    const Texture texels = texels_of(result(format));
    const bool is_layered = (flags & cudaArrayLayered) != 0;
    require(size.width > 0 && size.width <= longest &&
            std::max(size.height, size.depth) <= longest / 2 && array != nullptr && flags < 0x100);
    require(size.height > 0 || size.depth == 0 || is_layered);
    require((flags & cudaArrayCubemap) == 0 ||
            (size.width == size.height && size.depth % 6 == 0 && (is_layered || size.depth == 6)));
    const uint64_t row_bytes = size.width * texels.texel_bytes();
    LiveAllocation& made =
        runtime.allocate(Allocations::Kind::array, row_bytes * std::max<size_t>(size.height, 1) *
                                                       std::max<size_t>(size.depth, 1));
    made.row_bytes = row_bytes;
    made.type = texels.channel_bytes == 1 ? "uint8_t"
                : texels.element != Texture::Element::real
                    ? (texels.channel_bytes == 2 ? "short" : "int")
                : texels.channel_bytes == 2 ? "half"
                                            : "float";
    runtime.arrays[made.address] = {*format, size, flags};
    *array = static_cast<cudaArray_t>(pointer_to(made.address));
  });
}

Rows rows_in(Runtime& runtime, cudaArray_const_t array, cudaPos corner, const Extent& extent) {
  const Texture whole = whole_of(runtime, array);
  const size_t pitch = size_t{whole.width} * whole.texel_bytes();
  require(corner.x + extent.row_bytes <= pitch && corner.y + extent.rows <= whole.height &&
          corner.z + extent.slices <= whole.depth);
  return {pointer_to(whole.address_of(corner.x, corner.y, corner.z)), pitch, whole.height};
}

/// The corner's x counts bytes. Where `is_flat`, the bytes go on from row to row.
cudaError_t copy_array(const char* name, cudaArray_const_t array, cudaPos corner, Rows other,
                       Extent extent, cudaMemcpyKind kind, bool is_target, When stream = {},
                       bool is_flat = false) {
  return Runtime::call(name, [&](Runtime& runtime) {
    require(kind != cudaMemcpyHostToHost &&
                kind != (is_target ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice),
            cudaErrorInvalidMemcpyDirection);
    Rows own = rows_in(runtime, array, corner, is_flat ? Extent() : extent);
    if (is_flat) own.pitch = extent.row_bytes;
    copy(runtime, is_target ? own : other, is_target ? other : own, extent, kind, stream);
  });
}

cudaError_t copy_box(const char* name, const cudaMemcpy3DParms* wish, When stream) {
  return Runtime::call(name, [&](Runtime& runtime) {
    const auto texel_bytes = [&](cudaArray_const_t array) {
      return array == nullptr ? 1 : whole_of(runtime, array).texel_bytes();
    };
    require(wish != nullptr);
    const size_t unit = std::max(texel_bytes(wish->srcArray), texel_bytes(wish->dstArray));
    const Extent extent{wish->extent.width * unit, wish->extent.height, wish->extent.depth};
    const auto side = [&](cudaArray_const_t array, const cudaPitchedPtr& rows, cudaPos corner) {
      require((array == nullptr) != (rows.ptr == nullptr));
      if (array != nullptr)
        return rows_in(runtime, array, {corner.x * unit, corner.y, corner.z}, extent);
      require(extent.row_bytes <= rows.pitch, cudaErrorInvalidPitchValue);
      require(rows.ysize == 0 || corner.y + extent.rows <= rows.ysize);
      return Rows{
          static_cast<char*>(rows.ptr) + (corner.z * rows.ysize + corner.y) * rows.pitch + corner.x,
          rows.pitch, rows.ysize};
    };
    copy(runtime, side(wish->dstArray, wish->dstPtr, wish->dstPos),
         side(wish->srcArray, wish->srcPtr, wish->srcPos), extent, wish->kind, stream);
  });
}

Texture texture_over(Runtime& runtime, const cudaResourceDesc& resource) {
  constexpr uintptr_t alignment = 512;
  constexpr size_t texture_pitch = 32;
  if (resource.resType == cudaResourceTypeMipmappedArray) refuse_feature(tr("mipmaps"));
  if (resource.resType == cudaResourceTypeArray) return whole_of(runtime, resource.res.array.array);
  const bool is_line = resource.resType == cudaResourceTypeLinear;
  const auto& line = resource.res.linear;
  const auto& plane = resource.res.pitch2D;
  Texture texture = texels_of(is_line ? line.desc : plane.desc);
  texture.width = is_line ? line.sizeInBytes / texture.texel_bytes() : plane.width;
  texture.height = is_line ? 1 : plane.height;
  texture.pitch = is_line ? 0 : plane.pitchInBytes;
  require(texture.width > 0 && texture.height > 0 && texture.pitch % texture_pitch == 0);
  const auto [allocation, offset, bytes] =
      locate(runtime, is_line ? line.devPtr : plane.devPtr, texture.end());
  require(allocation != nullptr && offset % alignment == 0);
  texture.address = allocation->device_address + offset;
  return texture;
}

uint64_t add_object(Runtime& runtime, const Texture& texture) {
  std::vector<Texture>& all = runtime.textures;
  const auto index = static_cast<size_t>(std::ranges::find(all, 0U, &Texture::width) - all.begin());
  all.resize(std::max(all.size(), index + 1));
  all[index] = texture;
  return index + 1;
}

cudaError_t destroy_object(const char* name, uint64_t object) {
  return Runtime::call(name, [&](Runtime& runtime) {
    require(object <= runtime.textures.size());
    if (object != 0) runtime.textures[object - 1] = {};
  });
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return allocate_array(__func__, array, format, {width, height, 0}, flags);
}
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent size, unsigned flags) {
  return allocate_array(__func__, array, format, size, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (array == nullptr) return;
    shape_of(runtime, array);
    runtime.wait_for(runtime.streams.end_of_all());
    runtime.free(*runtime.allocations.find(array), {});
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* size, unsigned* flags,
                             cudaArray_t array) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    const ArrayShape& shape = shape_of(runtime, array);
    if (format != nullptr) *format = shape.format;
    if (size != nullptr) *size = shape.size;
    if (flags != nullptr) *flags = shape.flags;
  });
}
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return Runtime::call(__func__,
                       [&](Runtime& runtime) { result(format) = shape_of(runtime, array).format; });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_array(__func__, to, {x, y, 0}, {from, bytes}, {bytes}, kind, true, {}, true);
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_array(__func__, from, {x, y, 0}, {to, bytes}, {bytes}, kind, false, {}, true);
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return copy_array(__func__, to, {x, y, 0}, {from, pitch}, {row_bytes, rows}, kind, true);
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t row_bytes, size_t rows,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array(__func__, to, {x, y, 0}, {from, pitch}, {row_bytes, rows}, kind, true, stream);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return copy_array(__func__, from, {x, y, 0}, {to, pitch}, {row_bytes, rows}, kind, false);
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t row_bytes, size_t rows, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_array(__func__, from, {x, y, 0}, {to, pitch}, {row_bytes, rows}, kind, false, stream);
}
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    const Extent extent{row_bytes, rows};
    copy(runtime, rows_in(runtime, to, {to_x, to_y, 0}, extent),
         rows_in(runtime, from, {from_x, from_y, 0}, extent), extent, kind, {});
  });
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* wish) { return copy_box(__func__, wish, {}); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* wish, cudaStream_t stream) {
  return copy_box(__func__, wish, stream);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const cudaResourceViewDesc* view) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    if (view != nullptr || result(how).sRGB != 0) refuse_feature(tr("views of textures, and sRGB"));
    Texture texture = texture_over(runtime, result(resource));
    const bool is_real = texture.element == Texture::Element::real;
    texture.reads_fractions = how->readMode == cudaReadModeNormalizedFloat && !is_real;
    require(!texture.reads_fractions || texture.channel_bytes < 4, cudaErrorInvalidNormSetting);
    if (resource->resType != cudaResourceTypeLinear) {
      texture.filters = how->filterMode == cudaFilterModeLinear;
      require(!texture.filters || is_real || texture.reads_fractions,
              cudaErrorInvalidFilterSetting);
      texture.has_normalised_coordinates = how->normalizedCoords != 0;
      for (size_t side = 0; side < texture.edges.size(); ++side)
        texture.edges[side] = static_cast<Texture::Edge>(how->addressMode[side] % 4);
      texture.border = std::bit_cast<std::array<uint32_t, 4>>(how->borderColor);
    }
    result(object) = add_object(runtime, texture);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return Runtime::call(__func__, [&](Runtime& runtime) {
    require(result(resource).resType == cudaResourceTypeArray);
    result(object) = add_object(runtime, whole_of(runtime, resource->res.array.array));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return destroy_object(__func__, object);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return destroy_object(__func__, object);
}
}

}  // namespace warpscope::runtime
