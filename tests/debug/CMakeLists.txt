find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(suite ${suites})
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${suite})
  heddle_test(debug/${name} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
  # LeakSanitizer must trace the program, which gdb does already.
  heddle_without_leak_check(debug/${name})
endforeach()

# The code that a debugger gets must give the usual answers.
foreach(name barriers control waiting warps)
  heddle_test(debug/kernels-${name} ${CMAKE_COMMAND} -E env HEDDLE_DEBUG=1 HEDDLE_LANES=128
              NVCC_FLAGS=-G ${CMAKE_CURRENT_SOURCE_DIR}/../kernels/run.py
              ${CMAKE_CURRENT_SOURCE_DIR}/../kernels/${name}.cu)
endforeach()
foreach(name matrices textures)
  heddle_test(debug/device-${name} sh -c
              "HEDDLE_DEBUG=1 \"$HEDDLE\" run -G \"$0.cu\" -arch=sm_80 | diff \"$0.out\" -"
              ${CMAKE_CURRENT_SOURCE_DIR}/../device/${name})
endforeach()
