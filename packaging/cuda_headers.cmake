# Installs those of CUDA's headers that may be passed on. `warpscope setup` fetches the others.

# Attachment A of the CUDA Toolkit EULA lists these.
set(listed_headers
  cuda_fp16.h cuda_fp16.hpp cuda_bf16.h cuda_bf16.hpp cuda_fp8.h cuda_fp8.hpp
  cuda_fp6.h cuda_fp6.hpp cuda_fp4.h cuda_fp4.hpp
  crt/host_defines.h cuComplex.h cuda_awbarrier.h cuda_awbarrier_helpers.h cuda_awbarrier_primitives.h
  cuda_pipeline.h cuda_pipeline_helpers.h cuda_pipeline_primitives.h
  cuda_runtime_api.h cuda.h device_types.h vector_functions.h vector_types.h)
# The CUDA Core Compute Libraries have open-source licences. Since CUDA 13 they lie in cccl/.
set(open_source_folders cccl cub cuda nv thrust)

file(REAL_PATH ${WARPSCOPE_CUDA_INCLUDE} cuda_headers)
foreach(header ${listed_headers})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${cuda_headers}/${header} DESTINATION share/warpscope/cuda-include/${folder} OPTIONAL)
endforeach()
foreach(folder ${open_source_folders})
  install(DIRECTORY ${cuda_headers}/${folder} DESTINATION share/warpscope/cuda-include OPTIONAL)
endforeach()
