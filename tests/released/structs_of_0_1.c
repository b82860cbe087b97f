/* Built against the C header of 0.1. Its structs are shorter, and nothing past them may be touched.
 */

#include <gridfit/gridfit.h>

#include <stdio.h>
#include <string.h>

int main(void) {
  struct {
    gridfit_request request;
    gridfit_launch launch;
    unsigned char after[64];
  } memory;
  memset(&memory, 0xff, sizeof memory);
  memset(&memory.request, 0, offsetof(gridfit_request, launch_bound) + sizeof(uint32_t));
  memory.request.struct_size = sizeof memory.request;
  memory.request.arch = "gfx942";
  memory.request.multiprocessors = 304;
  memory.request.work = GRIDFIT_WORK_UNKNOWN;
  if (gridfit_plan(&memory.request, &memory.launch) != GRIDFIT_OK)
    return puts(gridfit_last_error());
  for (size_t i = 0; i < sizeof memory.after; ++i) {
    if (memory.after[i] != 0xff) return 1;
  }
  return memory.launch.grid == 2432 && sizeof memory.launch == 12 ? 0 : 1;
}
