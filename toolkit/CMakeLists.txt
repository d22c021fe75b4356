# The toolkit folder, laid out as build systems expect to find NVIDIA's. In the build tree our
# headers are links to the sources, so an edit takes effect at once. scripts/install-cccl puts
# Thrust, CUB and libcu++ beside them.
if(IS_SYMLINK ${HEDDLE_ROOT}/include)
  file(REMOVE ${HEDDLE_ROOT}/include)
endif()
file(MAKE_DIRECTORY ${HEDDLE_ROOT}/include)
file(GLOB links ${HEDDLE_ROOT}/include/*)
foreach(link ${links})
  if(NOT EXISTS ${link})
    file(REMOVE ${link})
  endif()
endforeach()
file(GLOB headers CONFIGURE_DEPENDS include/*)
foreach(header ${headers})
  cmake_path(GET header FILENAME name)
  if(NOT EXISTS ${HEDDLE_ROOT}/include/${name})
    file(CREATE_LINK ${header} ${HEDDLE_ROOT}/include/${name} SYMBOLIC)
  endif()
endforeach()

# CMake recognises a toolkit by this folder. Our device math is in headers.
file(CONFIGURE OUTPUT ${HEDDLE_ROOT}/nvvm/libdevice/README
     CONTENT "Build systems recognise a CUDA toolkit by this folder. Heddle's math is in include/.\n")

# Meson looks here.
set(target_folder ${HEDDLE_ROOT}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
file(MAKE_DIRECTORY ${target_folder})
file(CREATE_LINK ../../include ${target_folder}/include SYMBOLIC)
file(CREATE_LINK ../../lib64 ${target_folder}/lib SYMBOLIC)

# And it reads the version here.
file(STRINGS ${CMAKE_SOURCE_DIR}/src/compiler/build.h version REGEX "^#define CUDA_(MAJOR|MINOR|BUILD)")
list(TRANSFORM version REPLACE "[^0-9]" "")
list(JOIN version "." version)
file(CONFIGURE OUTPUT ${HEDDLE_ROOT}/version.txt CONTENT "CUDA Version ${version}\n")
