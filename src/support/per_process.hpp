#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace weft {

/// How many forks lie between this process and the one that loaded Weft.
uint32_t fork_generation();

/// An object of which a forked child gets a new one, because it holds threads, or locks that they
/// may have held at the fork. None is ever destroyed.
template <class T>
class PerProcess {
public:
  /// The arguments are for the constructor, which must start no thread: the loser of a race to be
  /// first is thrown away.
  template <class... Arguments>
  T& get(const Arguments&... arguments) {
    const uint32_t generation = fork_generation();
    Instance* known = instance_.load(std::memory_order_acquire);
    if (known && known->generation == generation) [[likely]]
      return known->object;
    std::unique_ptr<Instance> fresh(new Instance{generation, known, T(arguments...)});
    return instance_.compare_exchange_strong(known, fresh.get()) ? fresh.release()->object
                                                                 : known->object;
  }

private:
  struct Instance {
    uint32_t generation;
    Instance* inherited; ///< So that leak checkers still reach it
    T object;
  };

  std::atomic<Instance*> instance_ = nullptr;
};

} // namespace weft
