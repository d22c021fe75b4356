file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(heddle-assembler ${sources})
set_target_properties(heddle-assembler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_ROOT}/libexec)
target_link_libraries(heddle-assembler PRIVATE heddle-ptx heddle-base llvm m)
