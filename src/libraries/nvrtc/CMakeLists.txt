include(${CMAKE_SOURCE_DIR}/cmake/linking.cmake)

add_library(heddle-nvrtc-objects OBJECT api.c compile.c names.c options.c
  ../../compiler/shared/architecture.c ../../compiler/words.c ../../driver/toolkit.c)
target_link_libraries(heddle-nvrtc-objects PUBLIC heddle-driver-api heddle-base)
set_source_files_properties(../../driver/toolkit.c PROPERTIES COMPILE_DEFINITIONS
  "HEDDLE_BUILD_ROOT=\"${HEDDLE_ROOT}\"")

heddle_sealed_archive(heddle-nvrtc heddle-nvrtc-objects)
foreach(file libnvrtc.so libnvrtc_static.a stubs/libnvrtc.so)
  heddle_linker_script(${file} heddle-nvrtc)
endforeach()

# For programs that load NVRTC by name. `heddle exec` puts this folder on the library path.
add_library(nvrtc SHARED)
target_link_libraries(nvrtc PRIVATE heddle-nvrtc-objects)
target_link_options(nvrtc PRIVATE LINKER:-Bsymbolic,--default-symver,--exclude-libs,ALL)
set_target_properties(nvrtc PROPERTIES
  SOVERSION 12 LIBRARY_OUTPUT_DIRECTORY ${HEDDLE_ROOT}/lib64/driver)
