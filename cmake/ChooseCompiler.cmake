# CMake cannot enable the HIP language with Debian's ROCm 5.2, so there hipcc compiles everything.
# This runs before project(), and never overrides a compiler that the user chose.
if(GRIDFIT_PLATFORM STREQUAL "amd" AND NOT CMAKE_CXX_COMPILER AND NOT CMAKE_HIP_COMPILER
   AND NOT DEFINED ENV{CXX} AND NOT EXISTS "$ENV{ROCM_PATH}/llvm/bin/clang++"
   AND NOT EXISTS /opt/rocm/llvm/bin/clang++ AND EXISTS /usr/include/hip/hip_version.h)
  file(STRINGS /usr/include/hip/hip_version.h old_hip REGEX "HIP_VERSION_MAJOR 5")
  if(old_hip)
    set(CMAKE_CXX_COMPILER /usr/bin/hipcc)
    set(AMDGPU_TARGETS "gfx90a;gfx1030" CACHE STRING "AMD GPU targets to compile for")
  endif()
endif()
