perfcheck_layer(starter perfcheck_formats perfcheck_project)

# The files that `init` writes become strings in the program.
set(starter_files "")
foreach(path
    files/CMakeLists.txt.in files/gpu_case.cu.in files/host_case.cpp.in files/perfcheck.toml.in
    ../../ci/github/action.yml ../../ci/github/perfcheck-nightly.yml
    ../../ci/github/perfcheck-pull-request.yml ../../ci/github/perfcheck-kernel-diff.yml
    ../../ci/gitlab/perfcheck.yml ../../ci/gitlab/kernel-diff.yml)
  file(READ ${path} content)
  cmake_path(GET path FILENAME name)
  string(APPEND starter_files "{\"${name}\", R\"embedded(${content})embedded\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
file(CONFIGURE OUTPUT generated/starter_files.inc CONTENT "@starter_files@" @ONLY)
target_include_directories(perfcheck_starter PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
