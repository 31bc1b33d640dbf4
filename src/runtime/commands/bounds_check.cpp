#include "runtime/commands/bounds_check.hpp"

#include "artifact/finding_text.hpp"
#include "runtime/memory/svm.hpp"

#include <cstring>

namespace weft {
namespace {

using Kind = BoundedObject::Kind;

Culprit work_item(const Range& range, uint64_t linear_id, const BoundsSite& site) {
  Culprit culprit{.action = site.action, .file = site.line.file, .line = site.line.line};
  for (size_t axis = 0; axis < 3; linear_id /= range.global[axis++]) {
    const uint64_t index = linear_id % range.global[axis];
    culprit.global_id[axis] = range.offset[axis] + index;
    culprit.local_id[axis] = index % range.local[axis];
    culprit.group_id[axis] = index / range.local[axis];
  }
  return culprit;
}

} // namespace

BoundsCheck::BoundsCheck(std::shared_ptr<CardBounds> code, Queue& queue, Launch& launch,
                         Interval variables)
    : code_(std::move(code)), queue_(queue), range_(launch.range),
      arguments_(launch.arguments.begin(), launch.arguments.end()) {
  const BoundsInfo& info = code_->info();
  const std::vector<Interval> ranges =
      info.searches ? reachable(launch, variables) : std::vector<Interval>(1);
  std::vector<uint64_t> added{0, ranges.size()};
  for (const BoundedObject& object : info.objects) {
    const Measure found = measure(object, launch, variables);
    sizes_.push_back(found.size);
    if (object.kind != Kind::variable)
      added.insert(added.end(), {found.offset, found.size});
  }
  arguments_.resize(code_->kernel().argument_block_size);

  const uint64_t records = info.sites.size() * sizeof(BoundsRecord);
  memory_ = code_->take_memory(records + std::span(ranges).size_bytes());
  std::ranges::copy(as_bytes(std::span(ranges)), &memory_[records]);
  added.front() = reinterpret_cast<Address>(memory_.data());
  std::ranges::copy_backward(as_bytes(std::span(added)), arguments_.end());
  launch.arguments = arguments_;
}

BoundsCheck::~BoundsCheck() {
  code_->return_memory(memory_);
}

Address BoundsCheck::pointer_of(const BoundedObject& object) const {
  Address pointer = 0;
  std::memcpy(&pointer,
              &arguments_[code_->kernel().arguments[object.argument].offset + object.offset],
              sizeof pointer);
  return pointer;
}

BoundsCheck::Measure BoundsCheck::measure(const BoundedObject& object, const Launch& launch,
                                          Interval variables) const {
  if (object.kind == Kind::variable)
    return {0, object.size};
  if (object.kind == Kind::program_variables)
    return {0, variables.size()};
  if (const uint64_t size = launch.extents[object.argument].size; size != 0)
    return {0, size};
  return measure_allocation(pointer_of(object));
}

/// A pointer may be one past the end of an allocation, and the next may begin right there.
BoundsCheck::Measure BoundsCheck::measure_allocation(Address pointer) const {
  const SvmAllocations& svm = *queue_.context().svm;
  Interval both{pointer, pointer};
  for (const Address address : {pointer - 1, pointer}) {
    Interval found = both;
    if (const std::optional<Allocation> allocation = svm.allocations.find(address))
      found = allocation->addresses;
    else if (const std::optional<AddressedBuffer> buffer = svm.buffers.find(address))
      found = buffer->addresses;
    both = {std::min(both.begin, found.begin), std::max(both.end, found.end)};
  }
  // Of another library's memory only the end is known.
  if (both.size() == 0 && pointer != 0)
    if (const std::optional<DriverMemory> foreign = queue_.device().device().identify(pointer))
      both = {0, foreign->end};
  return {pointer - both.begin, both.size()};
}

std::vector<Interval> BoundsCheck::reachable(const Launch& launch, Interval variables) const {
  IntervalSet all;
  const auto add = [&](Interval addresses) {
    if (addresses.size() != 0)
      all.add(addresses);
  };
  add(variables);
  queue_.context().svm->allocations.for_each([&](const auto& each) { add(each.addresses); });
  queue_.context().svm->buffers.for_each([&](const auto& each) { add(each.addresses); });
  for (uint32_t index = 0; index < launch.extents.size(); ++index)
    if (const uint64_t size = launch.extents[index].size;
        size != 0 && code_->kernel().arguments[index].kind != ArgumentInfo::Kind::local) {
      const Address start = pointer_of({.argument = index});
      add({start, start + size});
    }
  std::vector<Interval> ranges = all.within({0, UINT64_MAX});
  ranges.resize(std::max<size_t>(ranges.size(), 1));
  return ranges;
}

void BoundsCheck::report_faults() const noexcept try {
  const std::vector<BoundsSite>& sites = code_->info().sites;
  for (size_t index = 0; index < sites.size(); ++index) {
    BoundsRecord record{};
    std::memcpy(&record, &memory_[index * sizeof record], sizeof record);
    if (record.who != 0)
      report(describe(sites[index], record));
  }
} catch (const std::exception&) {
  report_loss("a fault was found, but there is no memory to report it");
}

Finding BoundsCheck::describe(const BoundsSite& site, BoundsRecord record) const {
  const uint64_t object = (record.who >> BoundsRecord::item_bits) - 1;
  const auto offset = static_cast<uint64_t>(record.offset);
  Finding finding{
      .kind =
          offset % site.alignment != 0 ? Finding::Kind::misaligned : Finding::Kind::out_of_bounds,
      .message = site.size == 0 ? site.action
                                : fmt::format("{} of {} byte{}", site.action, site.size,
                                              site.size == 1 ? "" : "s"),
      .kernel = code_->kernel().name,
      .dimensions = static_cast<uint32_t>(range_.dimensions),
      .culprits = {work_item(range_, record.who % (uint64_t{1} << BoundsRecord::item_bits), site)}};
  std::string cause = "is in no buffer or variable";
  if (object < sizes_.size()) {
    const BoundedObject& known = code_->info().objects[object];
    finding.extent = {known.space, known.name, record.offset, site.size, sizes_[object]};
    finding.message +=
        fmt::format(" at offset {} of {} '{}'", record.offset, space_name(known.space), known.name);
    cause = sizes_[object] != 0 ? fmt::format("has {} bytes", sizes_[object])
                                : "is a null pointer, or points into no allocation";
  } else {
    finding.message += fmt::format(" at {:#x}", offset);
  }
  if (finding.kind == Finding::Kind::misaligned)
    cause = fmt::format("must be a multiple of {}", site.alignment);
  finding.message += ", which " + cause;
  finding.identity =
      fmt::format("{} {} {} {}:{}", finding.kernel, finding.extent ? finding.extent->name : "",
                  site.action, site.line.file, site.line.line);
  return finding;
}

} // namespace weft
