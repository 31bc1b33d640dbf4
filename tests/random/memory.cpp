#include "memory.hpp"

#include <algorithm>

namespace weft::random {

Memory::Memory(const Program& program)
    : program_(program), contents_(program.objects.size()), histories_(program.objects.size()) {}

void Memory::start_group(unsigned items) {
  for (size_t index = 0; index < program_.objects.size(); ++index) {
    const Object& object = program_.objects[index];
    if (object.space != Space::local && object.space != Space::own)
      continue;
    const size_t size = object.bytes() * (object.space == Space::own ? items : 1);
    contents_[index].assign(size, 0);
    histories_[index].assign(size, {.is_set = object.starts_zeroed});
  }
}

std::optional<Word> Memory::offset(Word pointer, __int128 bytes) const {
  if (pointer == 0)
    return std::nullopt;
  const Object& object = object_of(pointer);
  const __int128 place = pointer % (Word{1} << offset_bits) + bytes;
  if (place < 0 || place > object.skipped * object.element.bytes() + object.bytes())
    return std::nullopt;
  return pointer + static_cast<Word>(bytes);
}

bool Memory::History::allows(unsigned next, Visitor visitor) {
  const auto commutes = [&](unsigned earlier) {
    return earlier == none || (earlier == next && next != write);
  };
  has_several_groups |= kind != none && last.group != visitor.group;
  if (has_several_groups && !commutes(launch_kind))
    return false;
  launch_kind = commutes(launch_kind) ? next : write;

  if (last.group != visitor.group || last.epoch != visitor.epoch)
    kind = none;
  if (kind != none && last.item != visitor.item) {
    if (!commutes(kind))
      return false;
    visitor.item = several;
  }
  kind = commutes(kind) ? next : write;
  last = visitor;
  is_set |= next == write;
  return is_set;
}

uint8_t* Memory::access(Word pointer, unsigned size, unsigned alignment, unsigned kind,
                        Visitor visitor) {
  if (pointer == 0)
    return nullptr;
  const Object& object = object_of(pointer);
  const unsigned index = object.same_as.value_or((pointer >> offset_bits) - 1);
  Word place = pointer % (Word{1} << offset_bits) - object.skipped * object.element.bytes();
  if (place > object.bytes() || place + size > object.bytes() || place % alignment != 0 ||
      (object.is_input && kind != read))
    return nullptr;
  if (contents_[index].empty()) {
    contents_[index] = initial_content(program_, index);
    histories_[index].assign(object.is_input ? 0 : object.bytes(), {.is_set = true});
  }
  if (object.space == Space::own)
    place += visitor.item * object.bytes();
  for (unsigned byte = 0; byte < size && !object.is_input; ++byte)
    if (!histories_[index][place + byte].allows(kind, visitor))
      return nullptr;
  return &contents_[index][place];
}

void Memory::copy_private(unsigned to, unsigned from, unsigned item) {
  const size_t size = program_.objects[to].bytes(), start = item * size;
  std::copy_n(&contents_[from][start], size, &contents_[to][start]);
  std::copy_n(&histories_[from][start], size, &histories_[to][start]);
}

} // namespace weft::random
