# The timing library behind a C interface, which the package loads with ctypes.
add_library(perfcheck_python MODULE native/interface.cpp native/python_session.cpp)
perfcheck_configure_target(perfcheck_python)
target_link_libraries(perfcheck_python PRIVATE perfcheck_timing)
if(PERFCHECK_HAS_CUDA)
  target_link_libraries(perfcheck_python PRIVATE perfcheck_timing_gpu)
  target_include_directories(perfcheck_python SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(perfcheck_python PRIVATE PERFCHECK_HAS_CUDA)
endif()
# It has its own CUDA runtime and C++ library, and hides them from those of PyTorch.
target_link_options(perfcheck_python PRIVATE -static-libstdc++ LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
set(package ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${python_from_bin})
set_target_properties(perfcheck_python PROPERTIES
  CUDA_RUNTIME_LIBRARY Static LIBRARY_OUTPUT_DIRECTORY ${package})

# A build folder has the package where an installation has.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/perfcheck *.py)
foreach(module ${modules})
  configure_file(perfcheck/${module} ${package}/${module} COPYONLY)
endforeach()
