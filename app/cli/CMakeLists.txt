find_package(CLI11 REQUIRED)
perfcheck_layer(cli perfcheck_workflows CLI11::CLI11)
# CLI11 is slow to compile, so one file includes it and stands alone.
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(perfcheck_cli PRIVATE PERFCHECK_VERSION="${PROJECT_VERSION}")
