find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB pages CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/README.md ${CMAKE_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
  cmake_path(GET page STEM name)
  heddle_test(manual/${name} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/manual.py ${page})
endforeach()

# LeakSanitizer must trace the program, which gdb does already.
heddle_without_leak_check(manual/debug)
