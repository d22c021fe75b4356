heddle_test(examples ${CMAKE_CURRENT_SOURCE_DIR}/examples.py)
