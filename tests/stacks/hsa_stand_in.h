#pragma once

// What hsa_device.c and hsa_queues.c share.

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <string.h>
#include <time.h>

static inline hsa_status_t put(void* to, const void* from, size_t size) {
  memcpy(to, from, size);
  return HSA_STATUS_SUCCESS;
}

// Writes the values to `to` as an array of `type`, and succeeds.
#define PUT(to, type, ...) put(to, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

// Defines a call that only has to succeed, whatever its arguments.
#define SUCCEEDS(call)                                             \
  hsa_status_t succeed_##call(void) __asm__(#call);                \
  hsa_status_t succeed_##call(void) { return HSA_STATUS_SUCCESS; } \
  _Static_assert(sizeof(&(call)), "the runtime has no such call")

static inline uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ULL + now.tv_nsec;
}
