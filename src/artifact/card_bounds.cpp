#include "artifact/card_bounds.hpp"

namespace weft {

void add_bounds_arguments(KernelInfo& kernel, const BoundsInfo& bounds) {
  if (bounds.sites.empty())
    return;
  const auto add = [&](ArgumentInfo::Kind kind) {
    const auto offset =
        static_cast<uint32_t>(round_up(kernel.argument_block_size, sizeof(uint64_t)));
    const bool is_integer = kind == ArgumentInfo::Kind::value;
    kernel.arguments.push_back({.kind = kind,
                                .offset = offset,
                                .size = sizeof(uint64_t),
                                .may_write = !is_integer,
                                .is_integer = is_integer});
    kernel.argument_block_size = offset + sizeof(uint64_t);
  };
  add(ArgumentInfo::Kind::global);
  add(ArgumentInfo::Kind::value);
  for (const BoundedObject& object : bounds.objects)
    if (object.kind != BoundedObject::Kind::variable) {
      add(ArgumentInfo::Kind::value);
      add(ArgumentInfo::Kind::value);
    }
}

} // namespace weft
