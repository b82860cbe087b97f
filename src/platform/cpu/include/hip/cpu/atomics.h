#pragma once

#include <type_traits>

namespace gridfit::cpu {

template <class T>
using Operand = std::enable_if_t<std::is_arithmetic_v<T>, T>;

template <class T, class Change>
T update(T* address, Change change) {
  T old{};
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  T next = change(old);
  while (
      !__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    next = change(old);
  }
  return old;
}

}  // namespace gridfit::cpu

// Relaxed, as HIP's are.

template <class T>
T atomicAdd(T* address, gridfit::cpu::Operand<T> value) {
  if constexpr (std::is_integral_v<T>) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  } else {
    return gridfit::cpu::update(address, [=](T old) { return old + value; });
  }
}

template <class T>
T atomicMin(T* address, gridfit::cpu::Operand<T> value) {
  return gridfit::cpu::update(address, [=](T old) { return value < old ? value : old; });
}

template <class T>
T atomicMax(T* address, gridfit::cpu::Operand<T> value) {
  return gridfit::cpu::update(address, [=](T old) { return value > old ? value : old; });
}

template <class T>
T atomicExch(T* address, gridfit::cpu::Operand<T> value) {
  return gridfit::cpu::update(address, [=](T) { return value; });
}

template <class T>
T atomicCAS(T* address, gridfit::cpu::Operand<T> expected, gridfit::cpu::Operand<T> value) {
  __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
