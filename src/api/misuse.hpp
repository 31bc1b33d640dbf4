// What `weft check` finds in the application's calls. Only under checking() does it keep any
// record.
#pragma once

#include "artifact/finding.hpp"
#include "runtime/core/object.hpp"
#include "support/error.hpp"

namespace weft {

void report_failed_call(const char* function, const Error& error);

/// For a handle that is not of the right kind, or whose object is gone.
[[noreturn]] void reject_handle(const Handle* handle, cl_int code, const char* argument,
                                const char* kind);

void count_reference(const Handle& handle, const char* function) noexcept;
/// Throws Error if the application holds none.
void uncount_reference(const Handle& handle);

/// Gives the application a reference that the caller owns. Those left at exit are leaks.
template <class T>
T* hand_out(T* object, const char* function) {
  if (checking()) [[unlikely]]
    count_reference(*object, function);
  return object;
}

template <class T>
void retain_for_application(T& object) {
  hand_out(&object, "a retain call")->retain();
}

template <class T>
void release_for_application(T& object) {
  if (checking()) [[unlikely]]
    uncount_reference(object);
  object.release();
}

} // namespace weft
