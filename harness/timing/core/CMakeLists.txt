perfcheck_layer(timing perfcheck_record ${CMAKE_DL_LIBS})
target_include_directories(perfcheck_timing PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(perfcheck_timing PRIVATE PERFCHECK_VERSION="${PROJECT_VERSION}")

# NVTX is headers only, and needs no GPU.
if(PERFCHECK_HAS_CUDA)
  target_include_directories(perfcheck_timing SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(perfcheck_timing PRIVATE PERFCHECK_HAS_NVTX)
endif()
