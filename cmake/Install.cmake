# cmake --install, and the packages that cpack makes from the same files. The scripts that make
# packages put the libraries' licences in the build folder.
if(WIN32)
  install(TARGETS clprobe DESTINATION .)
  install(FILES README.md CHANGELOG.md LICENSE DESTINATION .)
  install(DIRECTORY docs ${PROJECT_BINARY_DIR}/licenses DESTINATION . OPTIONAL)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
  return()
endif()

include(GNUInstallDirs)

install(TARGETS clprobe)
# Some toolchains build their own library folder in, where the loader and drivers would be sought.
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_BINDIR BASE_DIRECTORY "\${CMAKE_INSTALL_PREFIX}"
           OUTPUT_VARIABLE installed_bin)
install(CODE "file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}${installed_bin}/clprobe\")")
install(FILES docs/report.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/clprobe)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs ${PROJECT_BINARY_DIR}/licenses TYPE DOC OPTIONAL)

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(TARGET clprobe POST_BUILD
    COMMAND clprobe generate man > clprobe.1
    COMMAND clprobe generate bash > clprobe.bash
    COMMAND clprobe generate zsh > _clprobe
    COMMAND clprobe generate fish > clprobe.fish
    BYPRODUCTS clprobe.1 clprobe.bash _clprobe clprobe.fish)
  install(FILES ${PROJECT_BINARY_DIR}/clprobe.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/clprobe.bash RENAME clprobe
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  # Debian's zsh looks in the first under /usr, and in the second under /usr/local.
  foreach(folder vendor-completions site-functions)
    install(FILES ${PROJECT_BINARY_DIR}/_clprobe DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
  endforeach()
  install(FILES ${PROJECT_BINARY_DIR}/clprobe.fish
          DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clprobe authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The commands that read files work without a loader.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
include(CPack)
