# The benchmark builds, and its checks accept Heddle's results. Nothing here looks at the times.
heddle_test(bench ${CMAKE_SOURCE_DIR}/bench/run.py --build ${CMAKE_BINARY_DIR} --peers heddle
            --rounds 1 --cpu-time matmul_tiled bitonic_sort)
