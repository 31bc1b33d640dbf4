#include "devices/check/touches.hpp"

namespace weft::check {
namespace {

constexpr uint64_t block_size = ByteSet::block_size;
constexpr const char* no_memory = "there is not enough memory to find races between commands";

Address start_of(const Region& region) {
  return reinterpret_cast<Address>(region.begin);
}

} // namespace

Touches::Bits* Touches::find(const Key& key) noexcept try {
  const auto& [region, line, kind] = key;
  const size_t hash = reinterpret_cast<Address>(region) / sizeof(Region) * 7 + size_t{line} * 4 +
                      static_cast<size_t>(kind);
  Recent& recent = recent_[hash % recent_.size()];
  if (recent.key != key) {
    Bits& bits = bits_[key];
    if (!bits.masks)
      bits.masks.reset(static_cast<uint64_t*>(
          allocate_zeroed((region->size / block_size + 2) * sizeof(uint64_t))));
    recent = {key, &bits};
  }
  return recent.bits;
} catch (const std::bad_alloc&) {
  report_loss(no_memory);
  return nullptr;
}

void Touches::note(const Region& region, uint32_t line, TouchedBytes::Kind kind, uint64_t offset,
                   uint64_t size) noexcept {
  if (region.shadow == nullptr || region.is_local)
    return;
  Bits* const bits = find({&region, line, kind});
  if (bits == nullptr)
    return;
  uint64_t next = start_of(region) % block_size + offset;
  const uint64_t end = next + size;
  bits->first = std::min(bits->first, next / block_size);
  bits->last = std::max(bits->last, (end - 1) / block_size);
  while (next < end) {
    const uint64_t count = std::min(end - next, block_size - next % block_size);
    bits->masks[next / block_size] |= UINT64_MAX >> (block_size - count) << next % block_size;
    next += count;
  }
}

void Touches::flush(const LaunchPlan& plan) noexcept {
  if (bits_.empty())
    return;
  try {
    for (const auto& [key, bits] : bits_) {
      const auto& [region, line, kind] = key;
      TouchedBytes touch{.kind = kind,
                         .base = start_of(*region),
                         .name = std::string(region->name),
                         .line = plan.kernel.code.lines[line]};
      for (uint64_t block = bits.first; block <= bits.last; ++block)
        touch.bytes.append_block(start_of(*region) / block_size + block, bits.masks[block]);
      if (!touch.bytes.empty())
        plan.launch.footprint->add(touch);
    }
  } catch (const std::bad_alloc&) {
    report_loss(no_memory);
  }
  bits_.clear();
  recent_ = {};
}

} // namespace weft::check
