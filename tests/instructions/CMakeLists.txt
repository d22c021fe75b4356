add_executable(list-forms list_forms.c)
target_link_libraries(list-forms PRIVATE heddle-ptx)

# Python loads the driver, and ASan sees the heap only if it was there from the start.
if(HEDDLE_SANITIZE MATCHES address)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(preload LD_PRELOAD=${library})
endif()

# Each case is replayed once, and the three widths of vector register share them.
set(share 0)
foreach(lanes 128 256 512)
  math(EXPR share "${share} + 1")
  heddle_test(instructions/${lanes} ${CMAKE_COMMAND} -E env HEDDLE_LANES=${lanes} ${preload}
    python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/instructions.py $<TARGET_FILE:list-forms>
    ${HEDDLE_ROOT}/lib64/libheddle-cpu.so --share ${share}/3)
  # Python itself leaks.
  heddle_without_leak_check(instructions/${lanes})
endforeach()
