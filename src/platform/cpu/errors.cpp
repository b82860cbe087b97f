#include "errors.hpp"

#include "process.hpp"

#include <set>
#include <utility>

namespace {

thread_local hipError_t last_error = hipSuccess;
thread_local hipError_t explained_error = hipSuccess;
thread_local const char* explanation = "";

}  // namespace

const char* gridfit::cpu::intern(const std::string& text) {
  return Locked<std::set<std::string>>()->insert(text).first->c_str();
}

hipError_t gridfit::cpu::fail(hipError_t error, const std::string& why) {
  explanation = intern(why);
  return last_error = explained_error = error;
}

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }
hipError_t hipPeekAtLastError() { return last_error; }

const char* hipGetErrorName(hipError_t error) {
#define GRIDFIT_CPU_NAME(name, value) \
  if (error == (name)) return #name;
  GRIDFIT_CPU_ERRORS(GRIDFIT_CPU_NAME)
#undef GRIDFIT_CPU_NAME
  return "hipErrorUnknown";
}

const char* hipGetErrorString(hipError_t error) {
  if (error == hipSuccess) return "no error";
  return error == explained_error ? explanation : hipGetErrorName(error);
}
