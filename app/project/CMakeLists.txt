find_package(tomlplusplus REQUIRED)
perfcheck_layer(project perfcheck_formats perfcheck_git perfcheck_record perfcheck_runner
  perfcheck_support fmt::fmt tomlplusplus::tomlplusplus)
