// Has no gridfit itself. Loads, calls and unloads each library in turn:
// log-plugin-host local|global [LIBRARY NAME PROFILE]...

#include <dlfcn.h>

#include <cstdio>
#include <cstring>

int main(int argc, char** argv) {
  const int scope = std::strcmp(argv[1], "global") == 0 ? RTLD_GLOBAL : RTLD_LOCAL;
  for (int i = 2; i + 2 < argc; i += 3) {
    void* const library = dlopen(argv[i], RTLD_NOW | scope);
    if (library == nullptr) return std::puts(dlerror());
    using LaunchAs = unsigned (*)(const char*, const char*);
    std::printf("%u\n",
                reinterpret_cast<LaunchAs>(dlsym(library, "launch_as"))(argv[i + 1], argv[i + 2]));
    dlclose(library);
  }
  return 0;
}
