#pragma once

#include "devices/cuda/driver_api.hpp"

#include <string>

namespace weft::cuda {

struct Driver {
#define WEFT_DECLARE(name, ...) Result (*name)(__VA_ARGS__) = nullptr;
  WEFT_CUDA_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE

  int version = 0;       ///< 1000 * major + 10 * minor; 0 if there is no driver
  bool complete = false; ///< It has all the functions
};

/// Opens libcuda.so.1 on first use, which does not start CUDA.
const Driver& driver();

/// Starts CUDA, unless it has been started. Throws Error.
void start_cuda();
/// Whether a process from which this one was forked had called that. CUDA is then of no use here.
bool was_started_before_fork();

/// The driver's words for a result.
std::string describe(Result result);

[[noreturn]] void fail(Result result, const char* action);

/// Throws Error unless the call succeeded. `action` completes the words "the GPU could not".
inline void check(Result result, const char* action) {
  if (result != Result::success)
    fail(result, action);
}

/// Makes a context the thread's current one, and then gives the application's own back.
///
/// Meanwhile the thread ignores stream captures. By default, one that the application has begun
/// anywhere makes a query or an allocation fail, and is spoilt by it.
class CurrentContext {
public:
  explicit CurrentContext(ContextHandle context) noexcept
      : pushed_(driver().cuCtxPushCurrent_v2(context) == Result::success) {
    driver().cuThreadExchangeStreamCaptureMode(&mode_);
  }
  ~CurrentContext() {
    driver().cuThreadExchangeStreamCaptureMode(&mode_);
    ContextHandle popped = nullptr;
    if (pushed_)
      driver().cuCtxPopCurrent_v2(&popped);
  }
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;

private:
  bool pushed_; ///< If not, the calls that need the context report the error
  CaptureMode mode_ = CaptureMode::relaxed;
};

StreamHandle create_stream();
EventHandle create_event(unsigned flags);

} // namespace weft::cuda
