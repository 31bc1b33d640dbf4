#include "support/call_thread.hpp"

namespace weft {

CallThread::CallThread(const char* name, size_t stack_bytes)
    : thread_(start_joinable_thread(name, stack_bytes, [this] { serve(); })) {}

CallThread::~CallThread() {
  if (process_id() != process_)
    return;
  state_ = State::ending;
  state_.notify_all();
  join_thread(thread_);
}

void CallThread::call(const std::function<void()>& job) {
  if (process_id() != process_)
    throw std::runtime_error("this cannot be done in a forked process");
  const std::lock_guard lock(calling_);
  task_ = std::packaged_task<void()>(std::cref(job));
  state_ = State::called;
  state_.notify_all();
  state_.wait(State::called);
  task_.get_future().get();
}

void CallThread::serve() {
  for (state_.wait(State::idle); state_ == State::called; state_.wait(State::idle)) {
    task_();
    state_ = State::idle;
    state_.notify_all();
  }
}

} // namespace weft
