# Finds LLVM and Clang 22 through llvm-config, and defines the target `llvm` for the C API.
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)

function(ask_llvm variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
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

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIR})
target_link_libraries(llvm INTERFACE ${LLVM_SHARED_LIBRARY})
