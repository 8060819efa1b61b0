# The engine of live pages: the desktop's code from base to app, and src/web, as WebAssembly.

set(WARPSCOPE_HEADERS "" CACHE PATH "The folder with the headers of fmt, toml++, nlohmann_json, Boost and ICU")
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(library fmt toml++ nlohmann boost unicode)
  file(CREATE_LINK ${WARPSCOPE_HEADERS}/${library} ${headers}/${library} SYMBOLIC)
endforeach()

# These need threads, processes or native libraries. src/web/browser has what a page needs of them.
set(left_out kernels/source_compiler app/kernel_editor
  program/submission program/unit_code program/unit_description program/watched_command
  program/builder program/execution program/nvcc_line program/program_compiler program/sandbox program/tools)
list(TRANSFORM left_out REPLACE .+ ${PROJECT_SOURCE_DIR}/src/\\0.cpp)

set(everywhere -fwasm-exceptions -fexperimental-library -msimd128)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
include_directories(src)
include_directories(SYSTEM ${headers})

# Each group of files is part of one in the desktop's libraries, so that no other names meet.
function(add_folders target optimisation)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_compile_options(${target} PRIVATE ${everywhere} ${optimisation} -ffp-contract=off -fno-math-errno
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -fpch-instantiate-templates
    # size_t has 32 bits here. Counts that become sizes have been held against the memory before.
    -Wno-c++11-narrowing -Wall $<$<BOOL:${WARPSCOPE_WERROR}>:-Werror>)
  target_precompile_headers(${target} PRIVATE ${common_headers} <nlohmann/json.hpp>)
  foreach(folder ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX /src/${folder}/desktop/)
    set(count 0)
    foreach(file ${sources})
      if(NOT file IN_LIST instructions)
        math(EXPR group "${count} / 8")
        math(EXPR count "${count} + 1")
        set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${folder}${group})
      endif()
    endforeach()
    list(REMOVE_ITEM sources ${left_out})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

add_library(emulator OBJECT)
add_folders(emulator -O2 sim data)
# Verifying, colouring, and reading the content and recordings before the first picture.
set(with_hot_loops analysis/outcome export/page/format export/shapes launch/reference measure/recording_file)
list(TRANSFORM with_hot_loops REPLACE .+ ${PROJECT_SOURCE_DIR}/src/\\0.cpp)
target_sources(emulator PRIVATE ${with_hot_loops})
list(APPEND left_out ${with_hot_loops})
add_executable(engine src/export/svg.cpp)
add_folders(engine -Os base platform syntax arch ptx launch kernels analysis model program measure resources
  scene session draw views lesson export/browser app web)
target_link_libraries(engine PRIVATE emulator)
set_source_files_properties(src/platform/toml_table.cpp PROPERTIES
  COMPILE_OPTIONS "-DTOML_ASSERT(condition)=static_cast<void>(0)")
# Above -O1, Emscripten calls a wasm-opt that is too old for it.
target_link_options(engine PRIVATE ${everywhere} -O1 --no-entry -Wl,--strip-all -sASSERTIONS=0
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=2MB
  -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=FS,stackSave,stackRestore
  -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile
  # The worker supplies those of src/web/host.h, and build.ts looks for others.
  -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0)
set_target_properties(engine PROPERTIES SUFFIX .js RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
