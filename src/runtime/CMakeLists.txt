include(${CMAKE_SOURCE_DIR}/cmake/linking.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(heddle-runtime-objects OBJECT ${sources})
target_link_libraries(heddle-runtime-objects PUBLIC heddle-driver-api heddle-base)

heddle_sealed_archive(heddle-runtime heddle-runtime-objects)
foreach(name libcudart.so libcudart_static.a)
  heddle_linker_script(${name} heddle-runtime heddle-driver heddle-openmp)
endforeach()

# Build systems link this for device-side launches, whose code is in our headers.
file(CONFIGURE OUTPUT ${HEDDLE_ROOT}/lib64/libcudadevrt.a CONTENT "!<arch>\n")
