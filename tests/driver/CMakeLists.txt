heddle_test(driver/kernels
  ${HEDDLE_ROOT}/bin/nvcc -ptx ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.ptx)
set_tests_properties(driver/kernels PROPERTIES FIXTURES_SETUP driver-kernels)

# A program written as a user would, with cuda.h's own names and the archive behind -lcuda.
function(driver_program target source)
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE ${CMAKE_SOURCE_DIR}/toolkit/include)
  target_link_libraries(${target} PRIVATE heddle-driver m)
  # Seeded floats must be the same on every machine.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
endfunction()

function(driver_test name)
  heddle_test(driver/${name} ${ARGN})
  set_tests_properties(driver/${name} PROPERTIES FIXTURES_REQUIRED driver-kernels)
endfunction()

file(GLOB programs CONFIGURE_DEPENDS recorded/*.c)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  driver_program(test-driver-${name} ${program})
  driver_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/replay $<TARGET_FILE:test-driver-${name}>
    ${CMAKE_CURRENT_SOURCE_DIR}/recorded/${name}.out)
endforeach()

# The sanitizers have their own malloc.
if(NOT HEDDLE_SANITIZE)
  driver_program(test-driver-no-memory "no_memory.c;failing_memory.c")
  set_target_properties(test-driver-no-memory PROPERTIES ENABLE_EXPORTS ON)
  target_compile_options(test-driver-no-memory PRIVATE -fno-builtin)
  driver_test(no-memory test-driver-no-memory)
endif()

add_library(test-driver-fake MODULE fake_driver.c)
target_link_libraries(test-driver-fake PRIVATE heddle-driver-api)
set_target_properties(test-driver-fake PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake)
driver_program(test-driver-scenarios scenarios.c)
target_compile_options(test-driver-scenarios PRIVATE -frounding-math)
driver_test(scenarios ${CMAKE_CURRENT_SOURCE_DIR}/test_scenarios.py
  $<TARGET_FILE:test-driver-scenarios> $<TARGET_FILE_DIR:test-driver-fake>)

heddle_unit_test(driver/base heddle-base)
