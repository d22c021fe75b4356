file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(heddle-ptx STATIC ${sources})
target_link_libraries(heddle-ptx PUBLIC heddle-base)
