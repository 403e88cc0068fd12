# Run with -P: writes OUTPUT, the C file through which the host cases in ROOT/NAME are compiled. It
# sends each of their OpenCL calls through the worker, and lists their functions as SYMBOL.
file(READ ${ROOT}/${NAME} cases)
file(READ ${ROOT}/probes/helpers.c helpers)
set(code "#include \"worker/host_case_prelude.h\"\n")

string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]+" calls "${helpers}${cases}")
list(REMOVE_DUPLICATES calls)
foreach(call IN LISTS calls)
  string(APPEND code "#define ${call}(...) ANNOUNCED(${call})(__VA_ARGS__)\n")
endforeach()

string(APPEND code "#include \"helpers.c\"\n#include \"../${NAME}\"\n")
string(APPEND code "const struct HostFunction ${SYMBOL}[] = {")
string(REGEX MATCHALL "\nstatic void [A-Za-z0-9_]+\\(void\\)" functions "${cases}")
list(TRANSFORM functions REPLACE "^\nstatic void (.*)\\(void\\)$" "\\1")
foreach(function IN LISTS functions)
  string(APPEND code "{\"${function}\", ${function}}, ")
endforeach()
file(WRITE ${OUTPUT} "${code}{0, 0}};\n")
