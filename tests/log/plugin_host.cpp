// Has no gridfit itself. Loads, calls and unloads each library in turn:
// log-plugin-host local|global [LIBRARY PROFILE]...

#include <dlfcn.h>

#include <cstdio>
#include <cstring>

int main(int argc, char** argv) {
  const int scope = std::strcmp(argv[1], "global") == 0 ? RTLD_GLOBAL : RTLD_LOCAL;
  for (int i = 2; i + 1 < argc; i += 2) {
    void* const library = dlopen(argv[i], RTLD_NOW | scope);
    if (library == nullptr) return std::puts(dlerror());
    using LaunchAs = unsigned (*)(const char*, const char*);
    std::printf("%u\n",
                reinterpret_cast<LaunchAs>(dlsym(library, "launch_as"))(argv[i], argv[i + 1]));
    dlclose(library);
  }
  return 0;
}
