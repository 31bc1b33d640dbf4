#include "devices/cuda/assembler.hpp"

#include "support/log.hpp"
#include "support/os/process.hpp"
#include "support/os/thread.hpp"
#include "support/per_process.hpp"

#include <cstdlib>
#include <mutex>
#include <shared_mutex>

namespace weft::cuda {
namespace {

struct Exit {
  std::atomic<bool> has_begun = false;
  std::shared_mutex workers;
};

PerProcess<Exit> exits;

void wait_for_workers() {
  Exit& exit = exits.get();
  exit.has_begun = true;
  const std::unique_lock last(exit.workers);
}

void warm_up(ContextHandle context) noexcept try {
  unless_exiting(context, [] {
    assemble(".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry start() { ret; }\n");
    // The assembler has now added handlers of its own, which this one must follow.
    std::ignore = std::atexit(wait_for_workers);
  });
} catch (const std::exception& error) {
  log(error.what());
}

/// A thread's objects end before any handler runs, even one that the assembler has only just added.
struct MainThreadsEnd {
  ~MainThreadsEnd() { wait_for_workers(); }
};

} // namespace

std::string assemble(const std::string& ptx) {
  LinkHandle link = nullptr;
  check(driver().cuLinkCreate_v2(0, nullptr, nullptr, &link), "compile a kernel");
  const std::unique_ptr<OpaqueLink, Result (*)(LinkHandle)> owner(link, driver().cuLinkDestroy);
  check(driver().cuLinkAddData_v2(link, ptx_input, ptx.c_str(), ptx.size() + 1, "kernel", 0,
                                  nullptr, nullptr),
        "compile a kernel");
  void* cubin = nullptr;
  size_t bytes = 0;
  check(driver().cuLinkComplete(link, &cubin, &bytes), "link a kernel");
  return {static_cast<const char*>(cubin), bytes};
}

void start_assembler(ContextHandle context) noexcept try {
  // Handlers run last first, so this one must follow the driver's.
  std::ignore = std::atexit(wait_for_workers);
  // Another thread's end is no sign of the process's.
  if (thread_id() != process_id())
    return warm_up(context);
  thread_local const MainThreadsEnd end;
  start_thread("weft-assembler", 0, [context] { warm_up(context); });
} catch (const std::exception& error) {
  log(error.what());
}

void unless_exiting(ContextHandle context, const std::function<void()>& work) {
  Exit& exit = exits.get();
  const std::shared_lock working(exit.workers);
  if (exit.has_begun)
    return;
  const CurrentContext current(context);
  work();
}

} // namespace weft::cuda
