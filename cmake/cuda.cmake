# Sets PERFCHECK_HAS_CUDA. If so, it enables the language and sets PERFCHECK_ARCHITECTURES_ARE_CHOSEN.
set(PERFCHECK_HAS_CUDA OFF)
if(PERFCHECK_CUDA)
  # Unlike CMake's search for a compiler, this also looks in /usr/local/cuda.
  find_package(CUDAToolkit 12 QUIET)
endif()

if(PERFCHECK_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  set(PERFCHECK_HAS_CUDA ON)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
    set(PERFCHECK_ARCHITECTURES_ARE_CHOSEN ON)
  else()
    # Not in the cache, where the next configuration would take it for the user's choice.
    set(CMAKE_CUDA_ARCHITECTURES all-major)
  endif()
  enable_language(CUDA)
else()
  message(STATUS "perfcheck: no CUDA toolkit (12 or later); building without the GPU parts")
endif()
