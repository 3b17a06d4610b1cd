# Eleven workloads of the kinds that users gate, most of them not bound by memory. The target
# `real_kernels` builds them as they are, and with 2% and 5% more work.
add_library(real_workloads STATIC EXCLUDE_FROM_ALL gemm.cpp kernels.cu radix_sort.cu workloads.cpp)
perfcheck_configure_target(real_workloads)
target_link_libraries(real_workloads PUBLIC perfcheck_kernels_gpu CUDA::cublas)

add_custom_target(real_kernels)
foreach(percent 0 2 5)
  add_executable(real_kernels_${percent} EXCLUDE_FROM_ALL cases.cpp)
  perfcheck_configure_target(real_kernels_${percent})
  target_compile_definitions(real_kernels_${percent} PRIVATE EXTRA_WORK_PERCENT=${percent})
  target_link_libraries(real_kernels_${percent} PRIVATE real_workloads perfcheck::perfcheck)
  add_dependencies(real_kernels real_kernels_${percent})
endforeach()

find_package(benchmark REQUIRED)
foreach(percent 0 5)
  set(program real_kernels_google_${percent})
  add_executable(${program} EXCLUDE_FROM_ALL google_benchmark.cpp)
  perfcheck_configure_target(${program})
  target_compile_definitions(${program} PRIVATE EXTRA_WORK_PERCENT=${percent})
  target_link_libraries(${program} PRIVATE real_workloads benchmark::benchmark)
  add_dependencies(real_kernels ${program})
endforeach()

add_executable(real_kernels_plain EXCLUDE_FROM_ALL plain.cpp)
perfcheck_configure_target(real_kernels_plain)
target_link_libraries(real_kernels_plain PRIVATE real_workloads ${CMAKE_DL_LIBS})
add_dependencies(real_kernels real_kernels_plain)

add_library(real_kernels_for_python MODULE EXCLUDE_FROM_ALL for_python.cpp)
perfcheck_configure_target(real_kernels_for_python)
target_link_libraries(real_kernels_for_python PRIVATE real_workloads)
set_target_properties(real_kernels_for_python PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(real_kernels real_kernels_for_python)
