find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)
perfcheck_layer(formats perfcheck_record perfcheck_support PkgConfig::RE2)
