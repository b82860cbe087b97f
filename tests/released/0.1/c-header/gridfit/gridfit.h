#ifndef GRIDFIT_GRIDFIT_H
#define GRIDFIT_GRIDFIT_H

/* Planning from plain numbers, for runtimes that load HIP themselves. It needs gridfit::core
 * alone, obeys the environment and profiles as the C++ API does, and is safe from any thread. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using): this is C. */
typedef enum gridfit_status {
  GRIDFIT_OK = 0,
  GRIDFIT_ERROR_INVALID = 1, /* A bad request, setting or profile. */
  GRIDFIT_ERROR_INTERNAL = 2 /* Out of memory, for instance. */
} gridfit_status;

enum { GRIDFIT_WORK_EXACT = 0, GRIDFIT_WORK_AT_MOST = 1, GRIDFIT_WORK_UNKNOWN = 2 };
enum { GRIDFIT_CAP_DEFAULT = 0, GRIDFIT_CAP_NONE = -1, GRIDFIT_CAP_COVER = -2 };

/* Zero means "the default" in every optional field. */
typedef struct gridfit_request {
  size_t struct_size;       /* sizeof(gridfit_request), so that fields can be added. */
  const char* arch;         /* gcnArchName; feature suffixes may stay. */
  uint32_t multiprocessors; /* multiProcessorCount, as HIP reports it. */
  uint32_t work;            /* GRIDFIT_WORK_* */
  uint64_t items;           /* The count, or the capacity. */

  const char* kernel; /* The key for profiles and the log. */
  uint64_t expected_items;
  int32_t cap; /* Blocks per CU, or GRIDFIT_CAP_*. */
  uint32_t max_blocks;
  uint32_t block;
  uint32_t items_per_thread;
  uint32_t launch_bound;
} gridfit_request;

typedef struct gridfit_launch {
  uint32_t grid; /* 0: there is no work, so do not launch. */
  uint32_t block;
  uint32_t max_blocks_per_cu; /* The cap as resolved; 0 for none. */
} gridfit_launch;
/* NOLINTEND(modernize-use-using) */

gridfit_status gridfit_plan(const gridfit_request* request, gridfit_launch* launch);

/* Why this thread's last call failed. */
const char* gridfit_last_error(void);

#ifdef __cplusplus
}
#endif

#endif
