find_package(GTest REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
include(GoogleTest)

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/data ${data}/test-data SYMBOLIC)

# These link neither CUDA nor Cairo.
file(GLOB portable CONFIGURE_DEPENDS portable/*.cpp)
add_executable(warpscope-portable-tests ${portable} support/readable.cpp)
target_include_directories(warpscope-portable-tests PRIVATE .)
target_compile_options(warpscope-portable-tests PRIVATE -O0)
target_link_libraries(warpscope-portable-tests PRIVATE warpscope_views GTest::gtest_main)
gtest_discover_tests(warpscope-portable-tests DISCOVERY_MODE PRE_TEST)
add_test(NAME Layers COMMAND ${PROJECT_SOURCE_DIR}/tools/check_layers)
if(NOT WARPSCOPE_DESKTOP)
  return()
endif()

add_test(NAME Translations COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup/translations.sh)
add_test(NAME LayersCanFail COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup/layers.sh)

# The runtime's core is tested without CUDA's headers, libraries or compiler.
add_executable(warpscope-runtime-tests runtime/core_test.cpp)
target_compile_options(warpscope-runtime-tests PRIVATE -O0)
target_link_libraries(warpscope-runtime-tests PRIVATE warpscope_runtime GTest::gtest_main)
gtest_discover_tests(warpscope-runtime-tests DISCOVERY_MODE PRE_TEST)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(portable|runtime)/")
add_executable(warpscope-tests ${sources})
target_include_directories(warpscope-tests PRIVATE .)
target_compile_options(warpscope-tests PRIVATE -O0)
target_precompile_headers(warpscope-tests PRIVATE <gtest/gtest.h> <fmt/format.h> <filesystem>
  <future> <map> <random> <thread>)
target_link_libraries(warpscope-tests PRIVATE warpscope_ui warpscope::imgui PNG::PNG GTest::gtest_main OpenSSL::Crypto
  nlohmann_json::nlohmann_json warpscope::toolkit)
add_dependencies(warpscope-tests warpscope)
gtest_discover_tests(warpscope-tests DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_test(NAME RealWindow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ui/real_window.sh $<TARGET_FILE:warpscope>)
add_test(NAME Wayland COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ui/wayland.sh $<TARGET_FILE:warpscope>)
add_test(NAME Mishaps COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/mishaps.sh $<TARGET_FILE:warpscope>)
add_test(NAME FetchMicromamba COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup/fetch_micromamba.sh)

# For tools/sanitize and tools/soak, which would spend long on building and running all the tests.
function(warpscope_test_subset name libraries)
  add_executable(warpscope-${name} EXCLUDE_FROM_ALL support/lab.cpp support/process.cpp ${ARGN})
  target_include_directories(warpscope-${name} PRIVATE .)
  target_compile_options(warpscope-${name} PRIVATE -O0)
  target_link_libraries(warpscope-${name} PRIVATE ${libraries} PNG::PNG GTest::gtest_main)
endfunction()
warpscope_test_subset(soak "warpscope_ui;warpscope::imgui" support/pictures.cpp ui/random_input_test.cpp)
warpscope_test_subset(threads "warpscope_ui;warpscope::imgui"
  base/base_test.cpp base/background_test.cpp
  measure/run_test.cpp session/gpu_work_test.cpp measure/sweep_test.cpp sim/emulator_test.cpp ui/app_test.cpp
  ui/own_kernel_test.cpp ui/presenting_test.cpp support/pictures.cpp support/readable.cpp)
warpscope_test_subset(parsers "warpscope_scene;warpscope_cuda"
  base/base_test.cpp arrays/csv_test.cpp arrays/data_test.cpp
  kernels/guesses_test.cpp kernels/source_test.cpp base/message_test.cpp
  scene/foreign_scene_test.cpp scene/scene_file_test.cpp fuzz/corpus_test.cpp fuzz/targets.cpp
  ptx/parser_test.cpp program/parts_test.cpp lesson/markdown_test.cpp
  ../src/lesson/markdown.cpp ../src/lesson/mathematics.cpp)

add_test(NAME Web.platform COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/web/platform.sh ${data})
set_tests_properties(Web.platform PROPERTIES SKIP_RETURN_CODE 77)
foreach(part page own site notebook)
  add_test(NAME Web.${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/web/pages.sh $<TARGET_FILE:warpscope> ${part}.test.ts)
  set_tests_properties(Web.${part} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800 COST 1000
    ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

foreach(way ssh slurm)
  add_test(NAME Remote.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/remote.sh $<TARGET_FILE:warpscope> ${way})
endforeach()
set_tests_properties(Remote.ssh Remote.slurm RealWindow Wayland Mishaps FetchMicromamba
  PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
set_tests_properties(RealWindow PROPERTIES RUN_SERIAL ON)
