add_executable(list-forms list_forms.c)
target_link_libraries(list-forms PRIVATE heddle-ptx)

# Each case is replayed once, and the three widths of vector register share them.
set(share 0)
foreach(lanes 128 256 512)
  math(EXPR share "${share} + 1")
  heddle_test(instructions/${lanes} ${CMAKE_COMMAND} -E env HEDDLE_LANES=${lanes}
    python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/instructions.py $<TARGET_FILE:list-forms>
    ${HEDDLE_ROOT}/lib64/libheddle-cpu.so --share ${share}/3)
endforeach()
