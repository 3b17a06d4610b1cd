find_library(PERFCHECK_XXHASH_LIBRARY xxhash REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)
perfcheck_layer(support fmt::fmt PkgConfig::RE2 ${PERFCHECK_XXHASH_LIBRARY})
