find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka is missing, so the tests are left out; `make test` installs it")
  return()
endif()

# heddle_test(NAME COMMAND...) runs a command against the build tree, on the CPU device, with a
# cache of the tests' own. $HEDDLE and $NVCC name the commands under test.
function(heddle_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT
    "HEDDLE=${HEDDLE_BIN}/heddle;NVCC=${HEDDLE_ROOT}/bin/nvcc;HEDDLE_DEVICE=cpu;HEDDLE_CACHE=${CMAKE_BINARY_DIR}/test-cache")
endfunction()

# heddle_unit_test(AREA/NAME LIBRARY...) builds NAME.c with cmocka and runs it.
function(heddle_unit_test name)
  string(REPLACE "/" "-" target "test-${name}")
  cmake_path(GET name FILENAME source)
  add_executable(${target} ${source}.c)
  target_link_libraries(${target} PRIVATE ${ARGN} ${CMOCKA_LIBRARY})
  heddle_test(${name} ${target})
endfunction()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(area ${areas})
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
