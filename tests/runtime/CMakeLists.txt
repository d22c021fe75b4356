find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${here} *.cu recorded/*.cu)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  heddle_test(runtime/${name} ${here}/replay ${here}/${program})
endforeach()

heddle_test(runtime/old-forms-unoptimized ${here}/replay ${here}/old-forms.cu -G)
heddle_test(runtime/waits-per-thread ${here}/replay ${here}/recorded/waits.cu
            -default-stream per-thread)
if(NOT HEDDLE_SANITIZE)
  heddle_test(runtime/no-memory ${here}/replay ${here}/faults/no-memory.cu
              ${here}/../driver/failing_memory.c)
endif()
heddle_test(runtime/linking ${Python3_EXECUTABLE} -B ${here}/linking/test_linking.py)
heddle_test(runtime/nvidia-headers ${Python3_EXECUTABLE} -B ${here}/compare_headers.py
            ${LLVM_BIN_DIR}/clang ${HEDDLE_ROOT}/include)
heddle_test(runtime/compatibility-page ${Python3_EXECUTABLE} -B
            ${CMAKE_SOURCE_DIR}/scripts/compatibility.py --check --clang ${LLVM_BIN_DIR}/clang)
