add_subdirectory(reader)

if(PERFCHECK_HAS_CUDA)
  find_path(PERFCHECK_CUPTI_INCLUDE_DIR cupti.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include
      ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
endif()
if(NOT PERFCHECK_CUPTI_INCLUDE_DIR)
  message(STATUS "perfcheck: no CUPTI headers; building without the tracer")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS injected/*.cpp)
add_library(perfcheck_tracer MODULE ${sources})
perfcheck_configure_target(perfcheck_tracer)
target_include_directories(perfcheck_tracer SYSTEM PRIVATE
  ${PERFCHECK_CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(perfcheck_tracer PRIVATE ${CMAKE_DL_LIBS})
# The traced program may bring an older C++ library, as Python environments do.
target_link_options(perfcheck_tracer PRIVATE -static-libstdc++ LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/injected/exports.map)
# The program finds it by the same relative path before and after it is installed.
set_target_properties(perfcheck_tracer PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${bundle_from_bin})
