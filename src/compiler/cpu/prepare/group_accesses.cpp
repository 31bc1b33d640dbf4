#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/common/alias_scopes.hpp"
#include <map>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr int64_t most_components = 16;

/// Loads, or stores, of one size at constant distances from one address, which no conflicting
/// access separates.
struct Run {
  std::map<int64_t, Instruction*> by_offset;
};

void merge(Value* base, ArrayRef<std::pair<int64_t, Instruction*>> members, int64_t size) {
  const bool loads = isa<LoadInst>(members.front().second);
  Instruction* place = members.front().second;
  for (const auto& [offset, access] : members)
    if (access->comesBefore(place) == loads)
      place = access;

  IRBuilder<> builder(place);
  const int64_t start = members.front().first;
  Type* element = getLoadStoreType(place);
  if (element->isPointerTy())
    element = builder.getInt64Ty();
  auto* const type = FixedVectorType::get(element, (members.back().first - start) / size + 1);
  Value* const address = builder.CreatePtrAdd(base, builder.getInt64(start));
  Value* vector = loads ? static_cast<Value*>(builder.CreateAlignedLoad(type, address, Align(1)))
                        : PoisonValue::get(type);
  for (const auto& [offset, access] : members) {
    const uint64_t index = (offset - start) / size;
    if (loads)
      access->replaceAllUsesWith(builder.CreateBitOrPointerCast(
          builder.CreateExtractElement(vector, index), access->getType()));
    else
      vector = builder.CreateInsertElement(
          vector, builder.CreateBitOrPointerCast(access->getOperand(0), element), index);
  }
  if (!loads)
    builder.CreateAlignedStore(vector, address, Align(1));
  for (const auto& [offset, access] : members)
    access->eraseFromParent();
}

class Grouper {
public:
  Grouper(Function& region, unsigned width)
      : layout_(region.getDataLayout()), shapes_(region, width) {}

  void scan(BasicBlock& block) {
    for (Instruction& instruction : block) {
      if (!instruction.mayReadOrWriteMemory() || special_call(instruction) == Special::claim)
        continue;
      Key key{};
      int64_t offset = 0;
      if (is_candidate(instruction)) {
        APInt distance(64, 0);
        Value* const base = getLoadStorePointerOperand(&instruction)
                                ->stripAndAccumulateConstantOffsets(layout_, distance, true);
        key = {base, layout_.getTypeStoreSize(getLoadStoreType(&instruction)),
               isa<StoreInst>(instruction)};
        offset = distance.getSExtValue();
      }
      open_.remove_if([&](auto& entry) {
        const bool ends = entry.first == key ? !fits(entry.second, offset, std::get<1>(key))
                                             : conflicts(entry.second, instruction);
        if (ends)
          closed_.push_back(std::move(entry));
        return ends;
      });
      if (std::get<0>(key)) {
        open_[key].by_offset[offset] = &instruction;
      }
      if (open_.size() > 16) {
        closed_.push_back(std::move(open_.front()));
        open_.erase(open_.begin());
      }
    }
    append_range(closed_, open_.takeVector());
  }

  void merge_runs() {
    // A base may be the result of a load that is merged first.
    const auto bases = map_to_vector(
        closed_, [](const auto& entry) { return WeakTrackingVH(std::get<0>(entry.first)); });
    const auto reaches = map_to_vector(closed_, [&](const auto& entry) {
      return reach(std::get<0>(entry.first), std::get<1>(entry.first));
    });
    for (auto [entry, base, limit] : zip_equal(closed_, bases, reaches)) {
      const int64_t size = std::get<1>(entry.first);
      const int64_t largest_gap = std::get<2>(entry.first) ? size : 4 * size;
      SmallVector<std::pair<int64_t, Instruction*>> members;
      const auto flush = [&] {
        if (members.size() > 1)
          merge(base, members, size);
        members.clear();
      };
      for (const auto& member : entry.second.by_offset) {
        if (!members.empty() && (member.first - members.front().first >= limit ||
                                 member.first - members.back().first > largest_gap))
          flush();
        members.push_back(member);
      }
      flush();
    }
  }

private:
  /// The base, the size, and whether they are stores.
  using Key = std::tuple<Value*, int64_t, unsigned>;

  /// How many bytes a lane has to itself.
  int64_t reach(const Value* address, int64_t size) const {
    const Shape& shape = shapes_[address];
    int64_t bytes = most_components * size;
    for (unsigned lane = 1;
         shape.kind != Shape::varying && lane < std::max<size_t>(shape.offsets.size(), 2); ++lane)
      bytes = std::min(bytes, std::abs(shape.offset(lane) - shape.offset(lane - 1)));
    return bytes;
  }

  bool is_candidate(const Instruction& instruction) const {
    if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic() ||
        instruction.isVolatile())
      return false;
    Type* const type = getLoadStoreType(&instruction);
    const int64_t size = layout_.getTypeStoreSize(type);
    return (type->isIntOrPtrTy() || type->isFloatingPointTy()) &&
           layout_.typeSizeEqualsStoreSize(type) && isPowerOf2_64(size) && size <= 8 &&
           reach(getLoadStorePointerOperand(&instruction), size) > size;
  }

  static bool fits(const Run& run, int64_t offset, int64_t size) {
    return !run.by_offset.contains(offset) && (offset - run.by_offset.begin()->first) % size == 0 &&
           run.by_offset.size() < 256;
  }

  static bool conflicts(const Run& run, const Instruction& other) {
    const Instruction& member = *run.by_offset.begin()->second;
    if (!isa<LoadInst, StoreInst>(other) || other.isAtomic() || other.isVolatile())
      return true;
    return !other.hasMetadata(LLVMContext::MD_invariant_load) &&
           (member.mayWriteToMemory() || other.mayWriteToMemory()) && may_alias(member, other);
  }

  const DataLayout& layout_;
  Shapes shapes_;
  MapVector<Key, Run> open_;
  SmallVector<std::pair<Key, Run>, 0> closed_;
};

} // namespace

void group_accesses(Function& region, const Layout& layout) {
  Grouper grouper(region, layout.width);
  for (BasicBlock& block : region)
    grouper.scan(block);
  grouper.merge_runs();
}

} // namespace weft::compiler::cpu
