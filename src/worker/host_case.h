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

// One thing that came out wrong. `subject` and `place` may be null.
struct HostMismatch {
  const char* subject;  // the same in every run; it narrows the subject that is being tried
  const char* place;    // where it showed, such as "word 7"
  const char* expected;
  const char* seen;
};

// Tells the supervisor of the call, and returns its function.
void* clprobe_announce(const char* call);
// These two end the case as failed: the first if `status`, of the last call, is an error.
void clprobe_check(cl_int status);
void clprobe_fail(struct HostMismatch mismatch);
// Records a failure and goes on.
void clprobe_wrong(struct HostMismatch mismatch);
// Names the subject of what follows, such as an image format.
void clprobe_trying(const char* subject);
// These two end a case that has not failed: the device does not claim it, or the machine lacks
// what it takes for now.
void clprobe_skip(const char* reason);
void clprobe_inconclusive(const char* reason);
// Like sprintf. The text lasts as long as the case.
#ifndef _WIN32  // where the attribute stands for Microsoft's formats
__attribute__((format(printf, 1, 2)))
#endif
const char*
clprobe_as_text(const char* format, ...);
// Sleeps for a moment, and tells the supervisor that the case is not stuck.
void clprobe_nap(void);
// The path of an empty folder, whose name ends in `name`. It lasts as long as the case.
const char* clprobe_new_folder(const char* name);
// What `work` writes to standard output.
const char* clprobe_output_of(void (*work)(void));
// The signals whose handlers the driver had replaced when the device was opened. Null on Windows.
const char* clprobe_replaced_handlers(void);

#ifdef __cplusplus
}
#endif
