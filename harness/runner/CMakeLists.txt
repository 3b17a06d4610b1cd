perfcheck_layer(runner
  perfcheck_binary perfcheck_formats perfcheck_record perfcheck_support perfcheck_trace_reader)
set_source_files_properties(own_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "PERFCHECK_BUNDLE_FROM_BIN=\"${bundle_from_bin}\";PERFCHECK_PACKAGE_FROM_BIN=\"${python_from_bin}\"")
