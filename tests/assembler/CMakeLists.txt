# Each .ptx file holds one kernel `k`, the assembler's arguments, and what FileCheck must find in
# the dump. These pin down the decisions that make code fast; tests/kernels checks the results.
find_program(FILE_CHECK FileCheck HINTS ${LLVM_BIN_DIR} REQUIRED)
file(GLOB cases CONFIGURE_DEPENDS *.ptx)
foreach(case ${cases})
  cmake_path(GET case STEM name)
  heddle_test(assembler/${name} sh ${CMAKE_CURRENT_SOURCE_DIR}/check.sh
              $<TARGET_FILE:heddle-assembler> ${FILE_CHECK} ${case})
endforeach()
