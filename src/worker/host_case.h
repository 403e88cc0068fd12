#pragma once

// What the host cases, which are C, and the worker know of each other.

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

// Both kinds of list end with a row of nulls.
struct HostFunction {
  const char* name;
  void (*run)(void);
};
struct HostFile {
  const char* path;
  const struct HostFunction* functions;
};
extern const struct HostFile clprobe_host_files[];

// What a case is given.
struct HostState {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint seed;
  cl_int error;
  cl_ulong memory_bytes;  // from its header
};
extern struct HostState clprobe_state;

// Tells the supervisor of the call, and returns its function.
void* clprobe_announce(const char* call);
// These two end the case as failed: the first if `status`, of the last call, is an error.
void clprobe_check(cl_int status);
void clprobe_fail(const char* format, ...);
// Records a failure and goes on. The text starts with its subject and a colon, unless one is named.
void clprobe_wrong(const char* format, ...);
// Names the subject of what follows, such as an image format.
void clprobe_trying(const char* format, ...);
// Ends the case as unsupported, for this reason.
void clprobe_skip(const char* format, ...);
// Sleeps for a moment, and tells the supervisor that the case is not stuck.
void clprobe_nap(void);
// The path of an empty folder, whose name ends in `name`. It lasts as long as the case.
const char* clprobe_new_folder(const char* name);
// What `work` writes to standard output.
const char* clprobe_output_of(void (*work)(void));

#ifdef __cplusplus
}
#endif
