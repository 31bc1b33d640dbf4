// What the machine has, and how much of it this process may use.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

/// Within the affinity mask and the cgroup's quota.
unsigned usable_cores();
uint64_t usable_memory();

/// The bytes of the last level that so many cores have.
uint64_t usable_cache(unsigned cores);
/// The bytes that one core has.
uint64_t second_level_cache();

/// 0 if it is unknown.
unsigned clock_mhz();

/// A field of the first processor in /proc/cpuinfo; empty if there is none.
std::string processor_field(std::string_view name);

} // namespace weft
