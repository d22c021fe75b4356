find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka is missing, so the tests are left out; `make test` installs it")
  return()
endif()

# Sanitizers make the tests several times slower.
set(HEDDLE_TEST_SECONDS 300)
if(HEDDLE_SANITIZE)
  set(HEDDLE_TEST_SECONDS 1800)
endif()

# heddle_test(NAME COMMAND...) runs a command against the build tree, on the CPU device, with a
# cache of the tests' own. $HEDDLE and $NVCC name the commands under test, and $SANITIZERS is
# HEDDLE_SANITIZE.
function(heddle_test name program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  if(HEDDLE_SANITIZE)
    list(PREPEND program ${CMAKE_SOURCE_DIR}/tests/sanitizers/watch)
  endif()
  add_test(NAME ${name} COMMAND ${program} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT ${HEDDLE_TEST_SECONDS} SKIP_RETURN_CODE 77 ENVIRONMENT
    "HEDDLE=${HEDDLE_BIN}/heddle;NVCC=${HEDDLE_ROOT}/bin/nvcc;HEDDLE_DEVICE=cpu;HEDDLE_CACHE=${CMAKE_BINARY_DIR}/test-cache;SANITIZERS=${HEDDLE_SANITIZE}")
endfunction()

# heddle_unit_test(AREA/NAME LIBRARY...) builds NAME.c with cmocka and runs it.
function(heddle_unit_test name)
  string(REPLACE "/" "-" target "test-${name}")
  cmake_path(GET name FILENAME source)
  add_executable(${target} ${source}.c)
  target_link_libraries(${target} PRIVATE ${ARGN} ${CMOCKA_LIBRARY})
  heddle_test(${name} ${target})
endfunction()

# heddle_without_leak_check(NAME...) is for tests where LeakSanitizer cannot work.
function(heddle_without_leak_check)
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endfunction()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(area ${areas})
  cmake_path(GET area PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
