find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_program(PERFCHECK_PYTEST NAMES pytest-3 pytest REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_subdirectory(programs)

# Makes NAME_tests of the *_test.cpp files under FOLDER.
function(perfcheck_unit_tests name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${name}_tests ${sources})
  perfcheck_configure_target(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE PERFCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main rapidcheck)
  cmake_path(GET folder FILENAME label)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 LABELS ${label})
endfunction()

add_subdirectory(simulation)

perfcheck_unit_tests(support support perfcheck_support)
perfcheck_unit_tests(model baselines/model perfcheck_model)
perfcheck_unit_tests(record baselines/record perfcheck_record)
perfcheck_unit_tests(formats baselines/formats perfcheck_formats)
perfcheck_unit_tests(kernel_code baselines/kernel_code perfcheck_kernel_code)
target_include_directories(kernel_code_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
perfcheck_unit_tests(kernel_identity baselines/kernel_identity perfcheck_kernel_identity)
perfcheck_unit_tests(footprint baselines/footprint perfcheck_footprint perfcheck_kernel_code
  perfcheck_reports)
perfcheck_unit_tests(store baselines/store perfcheck_store)
perfcheck_unit_tests(verdict baselines/verdict perfcheck_simulation)
perfcheck_unit_tests(timing harness/timing perfcheck_timing)
perfcheck_unit_tests(tracer harness/tracer perfcheck_trace_reader)
perfcheck_unit_tests(runner harness/runner perfcheck_runner)
perfcheck_unit_tests(reports reports perfcheck_reports)
perfcheck_unit_tests(app app perfcheck_cli)
perfcheck_unit_tests(kernels_cpu kernels/cpu perfcheck_kernels_cpu)
if(PERFCHECK_HAS_CUDA)
  perfcheck_unit_tests(kernels_gpu kernels/gpu perfcheck_kernels_gpu)
endif()

# End-to-end tests drive the built program, one CTest test a file.
set(environment PERFCHECK_BUILD_DIR=${PROJECT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1
  LSAN_OPTIONS=detect_leaks=0)  # the leak sanitizer cannot work in a process that perfcheck watches
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script ${scripts})
  add_test(NAME ${script} COMMAND ${PERFCHECK_PYTEST} -q -rs ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${script} PROPERTIES
    ENVIRONMENT "${environment}"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
  if(script MATCHES "^gpu/")
    set_tests_properties(${script} PROPERTIES LABELS gpu RUN_SERIAL ON)
  endif()
endforeach()

foreach(benchmark score_pairs simulate_teams)
  add_executable(${benchmark} EXCLUDE_FROM_ALL bench/${benchmark}.cpp)
  perfcheck_configure_target(${benchmark})
  target_link_libraries(${benchmark} PRIVATE perfcheck_simulation)
endforeach()

if(TARGET CUDA::cublas)
  add_subdirectory(bench/real_kernels)
endif()
