perfcheck_layer(timing_gpu perfcheck_timing perfcheck_binary)
target_sources(perfcheck_timing_gpu PRIVATE harness_kernels.cu)
target_include_directories(perfcheck_timing_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

# The benchmark chooses the runtime, by its own CUDA_RUNTIME_LIBRARY. Without one it is the static.
set(chosen "$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>")
target_link_libraries(perfcheck_timing_gpu INTERFACE
  "$<$<STREQUAL:${chosen},SHARED>:CUDA::cudart>"
  "$<$<OR:$<STREQUAL:${chosen},STATIC>,$<STREQUAL:${chosen},>>:CUDA::cudart_static>")

# The harness runs on whatever card the user's kernels do. So unless the build names architectures,
# it has machine code for all that the toolkit supports, and PTX for later ones.
if(NOT PERFCHECK_ARCHITECTURES_ARE_CHOSEN)
  set_target_properties(perfcheck_timing_gpu PROPERTIES CUDA_ARCHITECTURES all)
endif()
