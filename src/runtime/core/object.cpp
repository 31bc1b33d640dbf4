#include "runtime/core/object.hpp"

#include "artifact/finding.hpp"
#include "support/per_process.hpp"

#include <deque>
#include <mutex>

namespace weft {

void free_object(void* object) noexcept {
  constexpr size_t most_dead_objects = 1 << 16;
  if (checking()) [[unlikely]] {
    static PerProcess<std::pair<std::mutex, std::deque<void*>>> graveyard;
    auto& [mutex, dead] = graveyard.get();
    const std::lock_guard lock(mutex);
    dead.push_back(object);
    if (dead.size() <= most_dead_objects)
      return;
    object = dead.front();
    dead.pop_front();
  }
  ::operator delete(object);
}

} // namespace weft
