# Each .out file is what the program prints on an H200 when NVIDIA's nvcc builds it with
# `-arch=sm_80 --expt-relaxed-constexpr`.
function(device_test name architecture)
  set(stem ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  heddle_test(device/${name}-${architecture} sh -c
              "\"$HEDDLE\" run \"$0.cu\" -arch=$1 | diff \"$0.out\" -" ${stem} ${architecture})
endfunction()

foreach(name groups intrinsics library matrices narrow textures threads)
  device_test(${name} sm_80)
endforeach()

# These stand in for instructions that older architectures lack.
device_test(narrow sm_52)
device_test(threads sm_52)

heddle_test(device/hosts ${HEDDLE_BIN}/heddle run ${CMAKE_CURRENT_SOURCE_DIR}/hosts.cu -std=c++11
            -DReal=float -DN=4)
