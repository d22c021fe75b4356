# Builds with sanitizers, for `make test SANITIZE=...` and `make fuzz`.
set(HEDDLE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
option(HEDDLE_FUZZ "Build tests/fuzz for libFuzzer; needs Clang" OFF)

if(HEDDLE_SANITIZE)
  # Without NDEBUG, the assembler also verifies its IR after each pass.
  set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O1 -g1")
  # Only C: the C++ is half of Clang's inline functions, and must agree with the library's half.
  foreach(option -fsanitize=${HEDDLE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_options($<$<COMPILE_LANGUAGE:C>:${option}>)
  endforeach()
  add_link_options(-fsanitize=${HEDDLE_SANITIZE})
  # The loader calls a clone's resolver, which GCC instruments, before ThreadSanitizer has started.
  if(HEDDLE_SANITIZE MATCHES thread)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Dtarget_clones(...)=>")
  endif()

  # Our commands leave their memory to the system. Every other program is checked for leaks.
  set(no_leak_check ${CMAKE_BINARY_DIR}/no_leak_check.c)
  file(CONFIGURE OUTPUT ${no_leak_check} CONTENT [[
#pragma GCC visibility push(default)
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) { return 1; }
]])
  function(heddle_exempt_commands_from_leak_check)
    foreach(command heddle heddle-assembler heddle-clang heddle-manual)
      target_sources(${command} PRIVATE ${no_leak_check})
    endforeach()
  endfunction()
  cmake_language(DEFER CALL heddle_exempt_commands_from_leak_check)
endif()
if(HEDDLE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Programs that link our archives need these too: -lasan for `address`, and so on.
string(REPLACE "undefined" "ub" HEDDLE_SANITIZER_LIBRARIES "${HEDDLE_SANITIZE}")
string(REGEX REPLACE "(a|t|ub)[a-z]*,?" "-l\\1san " HEDDLE_SANITIZER_LIBRARIES
       "${HEDDLE_SANITIZER_LIBRARIES}")
