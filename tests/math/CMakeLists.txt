# exhaustive.cu is for a GPU; docs/math.md has its results.
set(run ${HEDDLE_BIN}/heddle run)
heddle_test(math/accuracy ${run} ${CMAKE_CURRENT_SOURCE_DIR}/accuracy.cu -lmpfr -- 500)
heddle_test(math/fast ${run} ${CMAKE_CURRENT_SOURCE_DIR}/fast.cu -use_fast_math)
