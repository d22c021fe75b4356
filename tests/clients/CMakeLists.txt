foreach(name algorithms primitives)
  heddle_test(clients/${name} ${HEDDLE_BIN}/heddle run -arch=sm_80 --extended-lambda -no-pch
              ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu)
  set_tests_properties(clients/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "run `heddle cccl`")
endforeach()

heddle_test(clients/legacy ${HEDDLE_BIN}/heddle run ${CMAKE_CURRENT_SOURCE_DIR}/legacy.c -lcuda)
heddle_test(clients/nvrtc ${HEDDLE_BIN}/heddle run ${CMAKE_CURRENT_SOURCE_DIR}/nvrtc.cpp -lnvrtc -lcuda)

heddle_test(clients/halo-exchange ${CMAKE_CURRENT_SOURCE_DIR}/mpi.sh halo-exchange
            ${CMAKE_SOURCE_DIR}/examples/halo-exchange.cu)
# Open MPI leaks, from modules that it has unloaded by then.
heddle_without_leak_check(clients/halo-exchange)
heddle_test(clients/binding ${CMAKE_CURRENT_SOURCE_DIR}/mpi.sh binding
            ${CMAKE_CURRENT_SOURCE_DIR}/binding.cu)
