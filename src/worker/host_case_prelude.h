#pragma once

// What stands before a file of host cases in the worker. A reproducer has its own, plain versions
// of these names: see src/repro/frame.c.in.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "worker/host_case.h"

#define device clprobe_state.device
#define context clprobe_state.context
#define queue clprobe_state.queue
#define kernel clprobe_state.kernel
#define seed clprobe_state.seed
#define error clprobe_state.error

#define ANNOUNCED(call) (__extension__(__typeof__(&(call))) clprobe_announce(#call))
#define CHECK(status) clprobe_check(status)
#define FAIL(...) clprobe_fail(__VA_ARGS__)
#define output_of clprobe_output_of
