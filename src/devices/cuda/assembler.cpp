#include "devices/cuda/assembler.hpp"

#include "support/log.hpp"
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
  // Handlers run last first, so one must follow the driver's, and one those of its assembler.
  std::ignore = std::atexit(wait_for_workers);
  start_thread("weft-assembler", 0, [context] {
    try {
      unless_exiting(context, [] {
        assemble(
            ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry start() { ret; }\n");
        std::ignore = std::atexit(wait_for_workers);
      });
    } catch (const std::exception& error) {
      log(error.what());
    }
  });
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
