file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(heddle-assembler-stages STATIC ${sources})
target_link_libraries(heddle-assembler-stages PUBLIC heddle-ptx heddle-base llvm m)

add_executable(heddle-assembler main.c)
set_target_properties(heddle-assembler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${HEDDLE_ROOT}/libexec)
target_link_libraries(heddle-assembler PRIVATE heddle-assembler-stages)
