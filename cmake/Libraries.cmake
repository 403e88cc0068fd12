# Finds the libraries, and names at once all that are missing or too old. The lowest versions are
# Debian 12's. scripts/common.sh lists the same packages.

# Adds to `missing`, unless `found` is true.
macro(clprobe_require found what debian fedora)
  if(NOT ${found})
    string(APPEND missing "  ${what}. Debian: ${debian}; Fedora: ${fedora}\n")
  endif()
endmacro()

macro(clprobe_require_package name version debian fedora)
  find_package(${name} ${version} CONFIG QUIET)
  set(wanted "${name} ${version} or later")
  if(${name}_CONSIDERED_VERSIONS)
    list(GET ${name}_CONSIDERED_VERSIONS 0 present)
    string(APPEND wanted " (found ${present})")
  endif()
  clprobe_require(${name}_FOUND "${wanted}" ${debian} ${fedora})
endmacro()

# For a C library. Sets CLPROBE_NAME, to its archive if it has one, and CLPROBE_NAME_INCLUDE.
macro(clprobe_require_library name header debian fedora)
  string(TOUPPER CLPROBE_${name} variable)
  find_library(${variable} NAMES lib${name}.a ${name})
  find_path(${variable}_INCLUDE ${header} HINTS ${CLPROBE_HEADERS})
  set(has_both FALSE)
  if(${variable} AND ${variable}_INCLUDE)
    set(has_both TRUE)
  endif()
  clprobe_require(has_both "lib${name}, with ${header}" ${debian} ${fedora})
endmacro()

set(missing "")
find_package(Threads REQUIRED)

include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ CLPROBE_STATIC_LIBSTDCXX)
if(NOT CLPROBE_STATIC_LIBSTDCXX)
  unset(CLPROBE_STATIC_LIBSTDCXX CACHE)  # so that the next run looks again
endif()
clprobe_require(CLPROBE_STATIC_LIBSTDCXX "The static C++ library, libstdc++.a" g++ libstdc++-static)

find_path(CLPROBE_OPENCL_INCLUDE CL/cl.h HINTS ${CLPROBE_HEADERS})
clprobe_require(CLPROBE_OPENCL_INCLUDE "The OpenCL headers" opencl-c-headers opencl-headers)
find_path(CLPROBE_XXHASH_INCLUDE xxhash.h HINTS ${CLPROBE_HEADERS})
clprobe_require(CLPROBE_XXHASH_INCLUDE "xxHash's header" libxxhash-dev xxhash-devel)
clprobe_require_library(utf8proc utf8proc.h libutf8proc-dev utf8proc-devel)
clprobe_require_library(z zlib.h zlib1g-dev zlib-devel)
clprobe_require_library(minizip minizip/zip.h libminizip-dev minizip-ng-compat-devel)

if(NOT CLPROBE_HEADERS)  # The host's packages would put the host's libc on a cross compiler's path.
  clprobe_require_package(CLI11 2.1 libcli11-dev cli11-devel)
  clprobe_require_package(nlohmann_json 3.11 nlohmann-json3-dev json-devel)
  clprobe_require_package(tomlplusplus 3.3 libtomlplusplus-dev tomlplusplus-devel)
  clprobe_require_package(fmt 9.1 libfmt-dev fmt-devel)
  # spdlog compiles against our fmt, and fails in a template if that is much the newer.
  if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    set(lowest_spdlog 1.14)
  elseif(fmt_VERSION VERSION_GREATER_EQUAL 10)
    set(lowest_spdlog 1.12)
  else()
    set(lowest_spdlog 1.10)
  endif()
  clprobe_require_package(spdlog ${lowest_spdlog} libspdlog-dev spdlog-devel)
endif()

if(missing)
  message(FATAL_ERROR "clprobe cannot be built without these:\n${missing}"
    "Install them, or name the folder that holds them in CMAKE_PREFIX_PATH. "
    "The packages of a release need none of them: see Installing in README.md.")
endif()
