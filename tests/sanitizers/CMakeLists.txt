find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_SOURCE_DIR}/tests/compiler
           ${Python3_EXECUTABLE} -B)

if(NOT HEDDLE_SANITIZE MATCHES thread)
  heddle_test(sanitizers/users ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_users.py)
endif()
if(HEDDLE_SANITIZE MATCHES address AND HEDDLE_SANITIZE MATCHES undefined)
  heddle_test(sanitizers/watch ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_watch.py)
endif()
