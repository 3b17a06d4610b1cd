# Benchmarks for the tests to run.
find_package(benchmark REQUIRED)

add_executable(steered_cases steered_cases.cpp)
perfcheck_configure_target(steered_cases)
target_link_libraries(steered_cases PRIVATE perfcheck::perfcheck)

add_executable(misused_cases misused_cases.cpp)
perfcheck_configure_target(misused_cases)
target_link_libraries(misused_cases PRIVATE perfcheck::perfcheck)

add_executable(plain_benchmark plain_benchmark.cpp)
perfcheck_configure_target(plain_benchmark)
target_link_libraries(plain_benchmark PRIVATE benchmark::benchmark)

# Stands in for the driver, so that perfcheck lists a card where there is none.
add_library(listed_card MODULE listed_card.cpp)
perfcheck_configure_target(listed_card)
set_target_properties(listed_card PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_executable(unusual_main unusual_main.cpp)
perfcheck_configure_target(unusual_main)
target_link_libraries(unusual_main PRIVATE benchmark::benchmark)

if(PERFCHECK_HAS_CUDA)
  foreach(program gpu_faults known_footprints known_times visitor)
    add_executable(${program} ${program}.cu)
    perfcheck_configure_target(${program})
    target_link_libraries(${program} PRIVATE perfcheck::perfcheck)
  endforeach()

  add_executable(traced_shapes traced_shapes.cu)
  perfcheck_configure_target(traced_shapes)
  target_link_libraries(traced_shapes PRIVATE ${CMAKE_DL_LIBS})

  add_executable(known_times_from_ptx known_times.cu)
  perfcheck_configure_target(known_times_from_ptx)
  target_link_libraries(known_times_from_ptx PRIVATE perfcheck::perfcheck)
  set_target_properties(known_times_from_ptx PROPERTIES CUDA_ARCHITECTURES 75-virtual)

  foreach(runtime Static Shared)
    string(TOLOWER library_cases_${runtime} program)
    add_executable(${program} library_cases.cpp)
    perfcheck_configure_target(${program})
    target_link_libraries(${program} PRIVATE perfcheck::perfcheck)
    set_target_properties(${program} PROPERTIES CUDA_RUNTIME_LIBRARY ${runtime} BUILD_RPATH $ORIGIN)
  endforeach()

  foreach(kind static stripped shared no_code ptx specific_ptx)
    add_library(launching_${kind} MODULE launching_library.cu)
    perfcheck_configure_target(launching_${kind})
    set_target_properties(launching_${kind} PROPERTIES
      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endforeach()
  set_target_properties(launching_shared PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
  # Machine code for Turing runs on no later card, and its PTX runs on all.
  set_target_properties(launching_no_code PROPERTIES CUDA_ARCHITECTURES 75-real)
  set_target_properties(launching_ptx PROPERTIES CUDA_ARCHITECTURES 75)
  set_target_properties(launching_specific_ptx PROPERTIES CUDA_ARCHITECTURES 90a-virtual)
  target_link_options(launching_stripped PRIVATE -s)
  target_link_options(launching_no_code PRIVATE -s)

  add_library(nvtx_logger MODULE nvtx_logger.cpp)
  perfcheck_configure_target(nvtx_logger)
  target_include_directories(nvtx_logger SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(nvtx_logger PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
