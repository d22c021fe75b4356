file(GLOB_RECURSE answers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.out)
foreach(answer ${answers})
  cmake_path(REMOVE_EXTENSION answer OUTPUT_VARIABLE case)
  heddle_test(acceptance/${case} ${CMAKE_CURRENT_SOURCE_DIR}/check.sh
              ${CMAKE_CURRENT_SOURCE_DIR}/${case})
endforeach()
