include(${CMAKE_SOURCE_DIR}/cmake/linking.cmake)

# heddle_library(FOLDER NAME...) builds a folder, and makes -lNAME and -lNAME_static stand for it.
function(heddle_library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(heddle-${folder}-objects OBJECT ${sources} job.c)
  target_link_libraries(heddle-${folder}-objects PUBLIC heddle-driver-api heddle-base)
  heddle_sealed_archive(heddle-${folder} heddle-${folder}-objects)
  foreach(name ${ARGN})
    foreach(file lib${name}.so lib${name}_static.a stubs/lib${name}.so)
      heddle_linker_script(${file} heddle-${folder} heddle-runtime heddle-driver heddle-openmp)
    endforeach()
  endforeach()
endfunction()

heddle_library(blas cublas cublasLt)

# Lets the loops over elements become vector code.
set_source_files_properties(blas/elements.c blas/elementwise.c PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-trapping-math")

# Build systems link this with NVIDIA's static libraries.
file(CONFIGURE OUTPUT ${HEDDLE_ROOT}/lib64/libculibos.a CONTENT "!<arch>\n")

add_subdirectory(nvrtc)
