#pragma once

// What stands before a file of host cases in the worker. A reproducer has its own, plain versions
// of these names: see src/repro/frame.c.in.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "worker/host_case.h"

// A macro in a `source:` line goes on in the next, which is a comment too.
#pragma GCC diagnostic ignored "-Wcomment"

#define device clprobe_state.device
#define context clprobe_state.context
#define queue clprobe_state.queue
#define kernel clprobe_state.kernel
#define seed clprobe_state.seed
#define error clprobe_state.error
#define memory_bytes clprobe_state.memory_bytes

#define ANNOUNCED(call) (__extension__(__typeof__(&(call))) clprobe_announce(#call))
#define CHECK(status) clprobe_check(status)
#define FAIL(...) clprobe_fail((struct HostMismatch){__VA_ARGS__})
#define WRONG(...) clprobe_wrong((struct HostMismatch){__VA_ARGS__})
#define TRYING(subject) clprobe_trying(subject)
#define SKIP(reason) clprobe_skip(reason)
#define INCONCLUSIVE(reason) clprobe_inconclusive(reason)
#define as_text clprobe_as_text
#define nap clprobe_nap
#define new_folder clprobe_new_folder
#define output_of clprobe_output_of
#define replaced_handlers clprobe_replaced_handlers
