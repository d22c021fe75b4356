file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(heddle-base STATIC ${sources})
target_link_libraries(heddle-base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
