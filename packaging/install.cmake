# What `cmake --install` puts where. No path in the tree is absolute, so it can be moved.

option(WARPSCOPE_BUNDLE "Install the libraries that do not come with the system" ON)

# The libraries in fallback/ talk to the display and the driver. The system's own fit those best, and
# these only let the program start on a server that has none.
set(library_path $ORIGIN/../lib/warpscope /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu /usr/lib64
  /usr/lib $ORIGIN/../lib/warpscope/fallback)
# The installed program is linked on its own. To install the build's, CMake would pad its RPATH with
# empty entries, and the loader takes each of those for the current folder.
add_executable(warpscope-to-install)
target_link_libraries(warpscope-to-install PRIVATE warpscope_cli)
set_target_properties(warpscope-to-install PROPERTIES BUILD_WITH_INSTALL_RPATH ON
  OUTPUT_NAME warpscope RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/to-install)
if(WARPSCOPE_BUNDLE)
  set_target_properties(warpscope-to-install PROPERTIES INSTALL_RPATH "${library_path}")
  # Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
  target_link_options(warpscope-to-install PRIVATE LINKER:--disable-new-dtags)
endif()
add_dependencies(warpscope warpscope-to-install)

warpscope_runtime_library(warpscope-runtime-to-install)
set_target_properties(warpscope-runtime-to-install PROPERTIES BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/to-install)
target_link_options(warpscope-runtime-to-install PRIVATE LINKER:--disable-new-dtags)
add_dependencies(warpscope warpscope-runtime-to-install)

install(TARGETS warpscope-to-install RUNTIME DESTINATION bin)
install(TARGETS warpscope-runtime-to-install warpscope-watch LIBRARY DESTINATION lib/warpscope)
install(DIRECTORY kernels shaders assets DESTINATION share/warpscope)
install(DIRECTORY ${data}/web DESTINATION share/warpscope OPTIONAL)
install(DIRECTORY python DESTINATION share/warpscope PATTERN __pycache__ EXCLUDE)
install(FILES ${catalogues} DESTINATION share/warpscope/translations)
foreach(font ${fonts})
  string(TOUPPER ${font} name)
  file(REAL_PATH ${WARPSCOPE_FONT_${name}} file)
  install(FILES ${file} DESTINATION share/warpscope/fonts RENAME ${font}.ttf)
endforeach()
include(packaging/cuda_headers.cmake)
install(FILES ${setup_files} DESTINATION share/warpscope/setup)
install(FILES packaging/warpscope.desktop DESTINATION share/applications)
install(FILES packaging/warpscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md LICENSE DESTINATION share/doc/warpscope)
install(FILES third_party/README.md DESTINATION share/doc/warpscope/third_party)
install(DIRECTORY docs DESTINATION share/doc/warpscope)

if(WARPSCOPE_BUNDLE)
  # These are loaded by name, so the program's file does not tell of them.
  cmake_path(GET WARPSCOPE_NVRTC PARENT_PATH cuda_library_folder)
  cmake_path(GET WARPSCOPE_imgui_LIBRARY PARENT_PATH library_folder)
  file(GLOB loaded_by_name ${cuda_library_folder}/libnvrtc-builtins.so.[0-9][0-9].[0-9]
    ${library_folder}/libSDL3.so.0 ${library_folder}/libopenblas.so.0 ${library_folder}/libdw.so.1)
  install(CODE "
    set(program [[$<TARGET_FILE:warpscope>]])
    set(loaded_by_name [[${loaded_by_name}]])
    set(sources_file [[${PROJECT_BINARY_DIR}/bundled-libraries.txt]])
    set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
    include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])")
endif()
