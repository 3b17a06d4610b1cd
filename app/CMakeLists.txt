add_subdirectory(cli)
add_subdirectory(project)
add_subdirectory(starter)
add_subdirectory(workflows)

file(GLOB command_sources CONFIGURE_DEPENDS commands/*.cpp)
add_executable(perfcheck_program main.cpp ${command_sources})
perfcheck_configure_target(perfcheck_program)
set_target_properties(perfcheck_program PROPERTIES OUTPUT_NAME perfcheck)
target_link_libraries(perfcheck_program PRIVATE perfcheck_cli perfcheck_starter perfcheck_workflows)

if(PERFCHECK_INSTALL AND NOT CMAKE_CROSSCOMPILING)
  set(written ${CMAKE_CURRENT_BINARY_DIR}/perfcheck)
  add_custom_command(TARGET perfcheck_program POST_BUILD VERBATIM
    COMMAND perfcheck_program manual > ${written}.1
    COMMAND perfcheck_program completion bash > ${written}.bash
    COMMAND perfcheck_program completion zsh > ${written}.zsh
    COMMAND perfcheck_program completion fish > ${written}.fish)
  install(FILES ${written}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(FILES ${written}.bash DESTINATION ${data}/bash-completion/completions RENAME perfcheck)
  install(FILES ${written}.zsh DESTINATION ${data}/zsh/site-functions RENAME _perfcheck)
  install(FILES ${written}.fish DESTINATION ${data}/fish/vendor_completions.d)
endif()
