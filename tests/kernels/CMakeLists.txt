file(GLOB programs CONFIGURE_DEPENDS *.cu)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  heddle_test(kernels/${name} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${program})
endforeach()

# Many more seeds are recorded than there is time for here; run them after changing the assembler.
heddle_test(kernels/random ${CMAKE_CURRENT_SOURCE_DIR}/random_kernels.py check 0-19)
heddle_test(kernels/model ${CMAKE_CURRENT_SOURCE_DIR}/random_kernels.py model 0-19)
# Tiny sections, so that ordinary kernels take the path of huge ones.
heddle_test(kernels/sections ${CMAKE_COMMAND} -E env HEDDLE_SECTION=8 HEDDLE_LANES=256
            ${CMAKE_CURRENT_SOURCE_DIR}/random_kernels.py check 20-29)
heddle_test(kernels/one-thread ${CMAKE_COMMAND} -E env HEDDLE_GANG=1 HEDDLE_LANES=256
            ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${CMAKE_CURRENT_SOURCE_DIR}/control.cu)
