include(${CMAKE_SOURCE_DIR}/cmake/linking.cmake)

# driver/api.def has a row FUNCTION(name, (parameters), (arguments)) for each prototype of cuda.h.
# driver/twins.def has TWIN(twin, name, (parameters), (arguments)) for those with a per-thread form.
set(header ${CMAKE_SOURCE_DIR}/toolkit/include/heddle/driver/functions.h)
set(twin_header ${CMAKE_SOURCE_DIR}/toolkit/include/heddle/driver/per_thread.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header} ${twin_header})
file(READ ${twin_header} twins)
file(READ ${header} text)
string(REGEX REPLACE "[ \n]+" " " text "${text}")
string(REGEX MATCHALL "cu[A-Za-z0-9_]+\\([^)]*\\)" prototypes "${text}")
set(rows "")
set(twin_rows "")
foreach(prototype ${prototypes})
  string(REGEX MATCH "^([^(]+)(.*)" _ "${prototype}")
  set(name ${CMAKE_MATCH_1})
  set(parameters "${CMAKE_MATCH_2}")
  string(REGEX REPLACE "[^(,]*[ *]([a-z_]+[,)])" "\\1" arguments "${parameters}")
  string(REPLACE "(void)" "()" arguments "${arguments}")
  string(APPEND rows "FUNCTION(${name}, ${parameters}, ${arguments})\n")
  if(twins MATCHES " (${name}_pt[a-z]+)\n")
    string(APPEND twin_rows "TWIN(${CMAKE_MATCH_1}, ${name}, ${parameters}, ${arguments})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT generated/driver/twins.def CONTENT "${twin_rows}#undef TWIN\n")
file(CONFIGURE OUTPUT generated/driver/api.def CONTENT "${rows}#undef FUNCTION\n")

# What Heddle's own sources need in order to include cuda.h and the table.
add_library(heddle-driver-api INTERFACE)
target_include_directories(heddle-driver-api INTERFACE
  ${CMAKE_SOURCE_DIR}/toolkit/include ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(heddle-driver-api INTERFACE HEDDLE_NO_ORIGIN HEDDLE_DRIVER_EXACT_NAMES)

add_library(heddle-driver-objects OBJECT
  family.c forward.c loader.c parents.c results.c stages.c toolkit.c wrappers.c)
target_link_libraries(heddle-driver-objects PUBLIC heddle-driver-api heddle-base)
set_source_files_properties(toolkit.c PROPERTIES COMPILE_DEFINITIONS
  "HEDDLE_BUILD_ROOT=\"${HEDDLE_ROOT}\"")

heddle_sealed_archive(heddle-driver heddle-driver-objects)
heddle_linker_script(libcuda.so heddle-driver)
heddle_linker_script(stubs/libcuda.so heddle-driver)
