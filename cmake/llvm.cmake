# Finds LLVM and Clang 22 through llvm-config, and defines the target `llvm` for the C API.
# The first of that version on the PATH wins, whichever name it has.
function(is_llvm_22 result candidate)
  execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${candidate} --version
                  OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "^22\\.")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config NAMES_PER_DIR VALIDATOR is_llvm_22)
if(NOT LLVM_CONFIG)
  message(FATAL_ERROR "Heddle needs LLVM 22, and no llvm-config on the PATH has that version. "
                      "docs/install.md says where to get it.")
endif()

function(ask_llvm variable)
  execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${LLVM_CONFIG} ${ARGN}
                  OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

ask_llvm(LLVM_VERSION --version)
if(NOT LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "Heddle needs LLVM 22, but ${LLVM_CONFIG} is ${LLVM_VERSION}. "
                      "Name another with -DLLVM_CONFIG=PATH.")
endif()
ask_llvm(LLVM_BIN_DIR --bindir)
ask_llvm(LLVM_INCLUDE_DIR --includedir)
ask_llvm(LLVM_LIBRARY_DIR --libdir)
ask_llvm(LLVM_SHARED_LIBRARY --link-shared --libfiles)
find_library(CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.22.1 PATHS ${LLVM_LIBRARY_DIR}
             NO_DEFAULT_PATH REQUIRED)
# The links to these may belong to development packages, which an installed Heddle does without.
file(REAL_PATH ${LLVM_SHARED_LIBRARY} LLVM_SHARED_LIBRARY)
file(REAL_PATH ${CLANG_LIBRARY} CLANG_LIBRARY)

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIR})
target_link_libraries(llvm INTERFACE ${LLVM_SHARED_LIBRARY})

# A conda environment that has LLVM has our other libraries too, and the C++ library that LLVM needs.
# Its headers come last, or its iconv.h would hide the C library's.
ask_llvm(LLVM_PREFIX --prefix)
if(EXISTS ${LLVM_PREFIX}/conda-meta)
  list(PREPEND CMAKE_PREFIX_PATH ${LLVM_PREFIX})
  add_compile_options(-idirafter${LLVM_INCLUDE_DIR})
  target_link_directories(llvm INTERFACE ${LLVM_LIBRARY_DIR})
endif()
