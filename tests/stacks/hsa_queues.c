// The signals, queues and copies of the stand-in for AMD's GPU. A packet completes as soon as its
// queue's doorbell rings, and no kernel runs.

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "hsa_stand_in.h"

struct Queue {
  hsa_queue_t hsa;
  char amd_fields[512];  // the driver reads past the standard's part
  _Atomic uint64_t read, written;
};

struct Signal {
  _Atomic hsa_signal_value_t value;
  struct Queue* doorbell_of;
};

static struct Signal* of(hsa_signal_t signal) {
  return (struct Signal*)signal.handle;  // NOLINT(performance-no-int-to-ptr)
}

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t, const hsa_agent_t*,
                               hsa_signal_t* signal) {
  signal->handle = (uintptr_t)calloc(1, sizeof(struct Signal));
  of(*signal)->value = initial_value;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t, const hsa_agent_t*,
                                   uint64_t, hsa_signal_t* signal) {
  return hsa_signal_create(initial_value, 0, NULL, signal);
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t signal) { return of(signal)->value; }

void hsa_signal_add_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  of(signal)->value += value;
}

void hsa_signal_subtract_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  of(signal)->value -= value;
}

void hsa_signal_silent_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  of(signal)->value = value;
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  of(signal)->value = value;
  struct Queue* queue = of(signal)->doorbell_of;
  for (; queue && queue->read <= (uint64_t)value; queue->read++) {
    // Every kind of packet ends in its signal.
    const hsa_kernel_dispatch_packet_t* packets = queue->hsa.base_address;
    const hsa_signal_t done = packets[queue->read % queue->hsa.size].completion_signal;
    if (done.handle) of(done)->value--;
  }
}

void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
  hsa_signal_store_screlease(signal, value);
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value,
                                             uint64_t timeout_hint, hsa_wait_state_t) {
  for (const uint64_t start = nanoseconds();; usleep(100)) {
    const hsa_signal_value_t value = of(signal)->value;
    const bool holds[] = {[HSA_SIGNAL_CONDITION_EQ] = value == compare_value,
                          [HSA_SIGNAL_CONDITION_NE] = value != compare_value,
                          [HSA_SIGNAL_CONDITION_LT] = value < compare_value,
                          [HSA_SIGNAL_CONDITION_GTE] = value >= compare_value};
    if (holds[condition] || nanoseconds() - start >= timeout_hint) return value;
  }
}

struct Watch {
  hsa_signal_t signal;
  hsa_signal_condition_t condition;
  hsa_signal_value_t value;
  hsa_amd_signal_handler handler;  // returns whether to go on
  void* data;
};

static void* keep_watch(void* argument) {
  const struct Watch watch = *(struct Watch*)argument;
  free(argument);
  while (watch.handler(hsa_signal_wait_scacquire(watch.signal, watch.condition, watch.value,
                                                 UINT64_MAX, HSA_WAIT_STATE_BLOCKED),
                       watch.data)) {
    usleep(100);
  }
  return NULL;
}

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond,
                                          hsa_signal_value_t value, hsa_amd_signal_handler handler,
                                          void* arg) {
  struct Watch* watch = malloc(sizeof *watch);
  *watch = (struct Watch){signal, cond, value, handler, arg};
  pthread_t thread;
  const bool failed = pthread_create(&thread, NULL, keep_watch, watch) || pthread_detach(thread);
  return failed ? HSA_STATUS_ERROR : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void* dst, const void* src, size_t size) {
  return put(dst, src, size);
}

static hsa_status_t copy_and_signal(void* to, const void* from, size_t size, hsa_signal_t done) {
  memcpy(to, from, size);
  of(done)->value--;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_async_copy(void* dst, hsa_agent_t, const void* src, hsa_agent_t,
                                       size_t size, uint32_t, const hsa_signal_t*,
                                       hsa_signal_t completion_signal) {
  return copy_and_signal(dst, src, size, completion_signal);
}

hsa_status_t hsa_amd_memory_async_copy_on_engine(void* dst, hsa_agent_t, const void* src,
                                                 hsa_agent_t, size_t size, uint32_t,
                                                 const hsa_signal_t*,
                                                 hsa_signal_t completion_signal,
                                                 hsa_amd_sdma_engine_id_t, bool) {
  return copy_and_signal(dst, src, size, completion_signal);
}

// These two move no data.
hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t*, const hsa_dim3_t*,
                                            const hsa_pitched_ptr_t*, const hsa_dim3_t*,
                                            const hsa_dim3_t*, hsa_agent_t,
                                            hsa_amd_copy_direction_t, uint32_t, const hsa_signal_t*,
                                            hsa_signal_t completion_signal) {
  of(completion_signal)->value--;
  return HSA_STATUS_SUCCESS;
}
SUCCEEDS(hsa_amd_memory_fill);

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t, hsa_agent_t,
                                               uint32_t* engine_ids_mask) {
  return PUT(engine_ids_mask, uint32_t, HSA_AMD_SDMA_ENGINE_0 | HSA_AMD_SDMA_ENGINE_1);
}

hsa_status_t hsa_queue_create(hsa_agent_t, uint32_t size, hsa_queue_type32_t type,
                              void (*)(hsa_status_t, hsa_queue_t*, void*), void*, uint32_t,
                              uint32_t, hsa_queue_t** queue) {
  struct Queue* made = calloc(1, sizeof *made);
  void* packets = calloc(size, sizeof(hsa_kernel_dispatch_packet_t));
  made->hsa = (hsa_queue_t){.type = type, .base_address = packets, .size = size};
  hsa_signal_create(0, 0, NULL, &made->hsa.doorbell_signal);
  of(made->hsa.doorbell_signal)->doorbell_of = made;
  *queue = &made->hsa;
  return HSA_STATUS_SUCCESS;
}

uint64_t hsa_queue_add_write_index_screlease(const hsa_queue_t* queue, uint64_t value) {
  return (((struct Queue*)queue)->written += value) - value;
}

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t* queue) {
  return ((const struct Queue*)queue)->written;
}

uint64_t hsa_queue_load_read_index_relaxed(const hsa_queue_t* queue) {
  return ((const struct Queue*)queue)->read;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t* queue) {
  return hsa_queue_load_read_index_relaxed(queue);
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t, hsa_signal_t,
                                                 hsa_amd_profiling_dispatch_time_t* time) {
  return PUT(time, uint64_t, nanoseconds(), nanoseconds() + 1000);
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t,
                                                   hsa_amd_profiling_async_copy_time_t* time) {
  return PUT(time, uint64_t, nanoseconds(), nanoseconds() + 1000);
}

SUCCEEDS(hsa_signal_destroy);
SUCCEEDS(hsa_queue_destroy);
SUCCEEDS(hsa_amd_queue_set_priority);
SUCCEEDS(hsa_amd_queue_cu_set_mask);
SUCCEEDS(hsa_amd_profiling_set_profiler_enabled);
SUCCEEDS(hsa_amd_profiling_async_copy_enable);
