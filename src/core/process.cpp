// Copies of gridfit find each other through an ELF note. A symbol would not do: RTLD_LOCAL and
// version scripts hide those, and a program exports none.

#include "process.hpp"

#include <gridfit/core/settings.hpp>
#include <gridfit/core/version.hpp>
#include <gridfit/detail/arithmetic.hpp>

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <new>
#include <set>

namespace gridfit {
namespace detail {
namespace {

/// Copies share a Process only if they agree on this.
constexpr std::uint64_t process_layout =
    std::uint64_t{GRIDFIT_VERSION_MAJOR} << 56 | std::uint64_t{GRIDFIT_VERSION_MINOR} << 48 |
    std::uint64_t{GRIDFIT_VERSION_PATCH} << 40 | sizeof(std::string) << 24 | sizeof(Process);

}  // namespace

__attribute__((used)) Beacon gridfit_beacon{process_layout, {nullptr}};

#if !GRIDFIT_GPU_PASS
// The note's owner is "gridfit", and its content is the distance to this copy's beacon.
asm(R"(.pushsection .note.gridfit, "a", %note
       .balign 4
       .long 8, 4, 1
       .asciz "gridfit"
       .long gridfit_beacon - .
       .popsection)");
#endif

namespace {

/// Null if this segment of notes has none of ours.
const Beacon* beacon_among(const char* notes, const ElfW(Phdr) & segment) {
  const std::uint32_t alignment = segment.p_align == 8 ? 8 : 4;
  for (const char* at = notes; at + sizeof(ElfW(Nhdr)) <= notes + segment.p_memsz;) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(at);
    const char* const content = at + round_up(sizeof note + note.n_namesz, alignment);
    if (note.n_namesz == 8 && std::memcmp(at + sizeof note, "gridfit", 8) == 0) {
      return reinterpret_cast<const Beacon*>(content +
                                             *reinterpret_cast<const std::int32_t*>(content));
    }
    at = content + round_up(note.n_descsz, alignment);
  }
  return nullptr;
}

struct OtherCopies {
  Process* alike = nullptr;
  std::set<std::uint64_t> other_layouts;
};

int look_for_a_copy(dl_phdr_info* module, std::size_t, void* found) {
  auto& copies = *static_cast<OtherCopies*>(found);
  for (int i = 0; i < module->dlpi_phnum; ++i) {
    const ElfW(Phdr) & segment = module->dlpi_phdr[i];
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    const auto* const notes = reinterpret_cast<const char*>(module->dlpi_addr + segment.p_vaddr);
    const Beacon* const beacon = beacon_among(notes, segment);
    if (beacon == nullptr || beacon->process == nullptr) continue;
    if (beacon->layout == process_layout) {
      copies.alike = beacon->process;
    } else {
      copies.other_layouts.insert(beacon->layout);
    }
  }
  return 0;
}

void start_child() {
  Process& process = this_process();
  new (&process.mutex) std::recursive_mutex;  // Its owner was a thread of the parent.
  ++process.forks;
  process.log.start_afresh();
}

/// While a library's constructors run, nothing else can be loaded, so no two copies race here.
__attribute__((constructor(101))) void join_when_loaded() {
  this_process();
  pthread_atfork([] { this_process().mutex.lock(); }, [] { this_process().mutex.unlock(); },
                 start_child);
}

}  // namespace

Process& join_process() {
  OtherCopies copies;
  dl_iterate_phdr(look_for_a_copy, &copies);
  if (copies.alike == nullptr) {
    std::error_code no_folder;
    copies.alike = new Process;
    if (std::getenv("GRIDFIT_LOG") != nullptr)
      copies.alike->log_folder = std::filesystem::current_path(no_folder);
    copies.alike->unlike_copies = static_cast<int>(copies.other_layouts.size());
  }
  gridfit_beacon.process = copies.alike;
  return *copies.alike;
}

void stay_loaded() {
  Dl_info self{};
  if (dladdr(&gridfit_beacon, &self) == 0) return;
  // This fails only for the program itself, which cannot be unloaded anyway.
  if (dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) dlerror();
}

}  // namespace detail

void forget_kernels() {
  const detail::LockedProcess process;
  ++process->unloads;
  ++process->changes;
}

std::uint64_t launches_that_dropped_work() {
  return detail::LockedProcess()->launches_that_dropped_work;
}

}  // namespace gridfit
