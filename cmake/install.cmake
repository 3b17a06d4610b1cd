include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/perfcheck)
set(libraries perfcheck_library perfcheck_timing perfcheck_record perfcheck_model)
if(PERFCHECK_HAS_CUDA)
  list(APPEND libraries perfcheck_timing_gpu perfcheck_binary)
endif()
install(TARGETS ${libraries} EXPORT perfcheck-targets)
install(DIRECTORY harness/include/ TYPE INCLUDE)
install(EXPORT perfcheck-targets NAMESPACE perfcheck:: DESTINATION ${package_folder})
# A build folder serves as a package too, so `init` works before anything is installed.
export(EXPORT perfcheck-targets NAMESPACE perfcheck:: FILE perfcheck-targets.cmake)

configure_package_config_file(cmake/perfcheck-config.cmake.in perfcheck-config.cmake
  INSTALL_DESTINATION ${package_folder})
# A later release serves whatever was written for an earlier one.
write_basic_package_version_file(perfcheck-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/perfcheck-config.cmake ${PROJECT_BINARY_DIR}/perfcheck-config-version.cmake
  DESTINATION ${package_folder})

if(PERFCHECK_BUILD_PROGRAM)
  # A job is a link beside the program, and finds ci/lib where the link points.
  set(jobs_folder share/perfcheck/ci)
  install(DIRECTORY ci/lib ci/github ci/gitlab ci/services DESTINATION ${jobs_folder}
    USE_SOURCE_PERMISSIONS)
  file(RELATIVE_PATH jobs_from_bin /${CMAKE_INSTALL_BINDIR} /${jobs_folder})
  foreach(job kernel-diff nightly pull-request slurm)
    install(PROGRAMS ci/${job} DESTINATION ${jobs_folder})
    if(NOT SKBUILD)  # a wheel holds no links, and has commands of its own
      set(link ${PROJECT_BINARY_DIR}/CMakeFiles/perfcheck-${job})
      file(CREATE_LINK ${jobs_from_bin}/${job} ${link} SYMBOLIC)
      install(FILES ${link} TYPE BIN)
    endif()
    file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/ci/${job} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/perfcheck-${job} SYMBOLIC)
  endforeach()
  install(DIRECTORY docs TYPE DOC)
  install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
endif()

# The programs bring their shared libraries, all but the C and C++ runtimes, so that the tree can be
# moved to a node that has only the driver.
if(TARGET perfcheck_tracer)
  install(TARGETS perfcheck_tracer LIBRARY DESTINATION ${bundle_folder})
endif()
if(TARGET perfcheck_python)
  install(TARGETS perfcheck_python LIBRARY DESTINATION ${python_folder})
  install(DIRECTORY harness/python/perfcheck/ DESTINATION ${python_folder}
    PATTERN __pycache__ EXCLUDE)
endif()
foreach(program perfcheck_program perfcheck_suite)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/${bundle_from_bin})
    # An RPATH, unlike a RUNPATH, also finds the libraries' own libraries.
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
    install(TARGETS ${program} RUNTIME_DEPENDENCY_SET bundled)
    set(has_programs ON)
  endif()
endforeach()
if(has_programs)
  install(RUNTIME_DEPENDENCY_SET bundled DESTINATION ${bundle_folder}
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
endif()
