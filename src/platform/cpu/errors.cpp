#include "errors.hpp"

#include <mutex>
#include <set>
#include <utility>

namespace {

thread_local hipError_t last_error = hipSuccess;
thread_local hipError_t explained_error = hipSuccess;
thread_local const char* explanation = "";

/// HIP's error strings stay valid for ever.
const char* intern(const std::string& text) {
  static std::mutex mutex;
  static auto* const texts = new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return texts->insert(text).first->c_str();
}

}  // namespace

hipError_t gridfit::cpu::fail(hipError_t error, const std::string& why) {
  explanation = intern(why);
  return last_error = explained_error = error;
}

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }

const char* hipGetErrorString(hipError_t error) {
  if (error == hipSuccess) return "no error";
  return error == explained_error ? explanation : intern("HIP error " + std::to_string(error));
}
