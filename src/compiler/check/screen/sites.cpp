#include "compiler/check/screen/sites.hpp"

#include "compiler/chains/terms.hpp"
#include "compiler/check/accesses.hpp"
#include "compiler/check/mark_indices.hpp"
#include "compiler/check/screen/intervals.hpp"
#include "compiler/common/debug_info.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/cpu/analysis/may_wait.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/check/screen/lost_pointers.hpp"
#include <deque>

namespace weft::compiler::check {

using namespace llvm;

namespace {

using Kind = CheckSite::Kind;
using Source = ScreenedObject::Source;

/// A longer kernel's screen would take longer to compile than most runs on fibers.
constexpr size_t most_sites = 4000;
constexpr size_t most_instructions = 60'000;

/// Zero unless it is private or constant memory whose size the compiler knows.
uint64_t size_of_variable(const Value* start, const DataLayout& layout) {
  if (const auto* variable = dyn_cast<AllocaInst>(start))
    return variable->getAllocationSize(layout).value_or(TypeSize::getZero());
  if (const auto* global = dyn_cast<GlobalVariable>(start))
    return layout.getTypeAllocSize(global->getValueType());
  const auto* const argument = dyn_cast<Argument>(start);
  return argument && argument->hasByValAttr()
             ? layout.getTypeAllocSize(argument->getParamByValType()).getFixedValue()
             : 0;
}

MemorySpace space_of(const Value& start) {
  switch (start.getType()->getPointerAddressSpace()) {
  case private_space:
    return MemorySpace::private_memory;
  case local_space:
    return MemorySpace::local;
  default:
    return isa<GlobalVariable>(start) ? MemorySpace::constant : MemorySpace::global;
  }
}

class Surveyor {
public:
  explicit Surveyor(WrittenKernel& kernel)
      : kernel_(kernel), function_(*kernel.function), layout_(function_.getDataLayout()),
        survey_(result_.survey) {}

  SurveyedKernel run() {
    if (kernel_.info.calls_host || kernel_.info.verifies_facts)
      return {{.obstacle = kernel_.info.calls_host ? "calls the host" : "verifies facts"}};
    for (Instruction& instruction : make_early_inc_range(instructions(function_)))
      keep_sites(instruction);
    if (kept_.size() > most_sites || function_.getInstructionCount() > most_instructions)
      return {{.obstacle = "is too long"}};
    // That also brings pointers out of private structs.
    run_function_passes(function_, "sroa,instsimplify,simplifycfg<no-speculate-blocks>");

    Provenance provenance(function_, std::bind_front(&Surveyor::object_at, this));
    const LostPointers lost(function_, provenance, starts_);
    for (Kept& kept : kept_)
      if (kept.call)
        resolve(kept, provenance, lost);
    write_terms();
    survey_.fences_global_memory = fences_global_memory(function_);
    survey_.may_wait = cpu::may_wait(function_);
    survey_.observes_groups =
        kernel_.info.observes_groups ||
        is_contained(map_range(survey_.objects, std::mem_fn(&ScreenedObject::space)),
                     MemorySpace::local);
    return std::move(result_);
  }

private:
  /// The call's operands are the pointer and the length, or an index and the length of its array.
  struct Kept {
    WeakVH call;
    WeakVH store;
    Site site;
  };

  void keep(Instruction& before, ArrayRef<Value*> operands, const Site& site) {
    IRBuilder<> builder(&before);
    const FunctionCallee keeper = function_.getParent()->getOrInsertFunction(
        "weft.site", FunctionType::get(builder.getVoidTy(), true));
    kept_.push_back({builder.CreateCall(keeper, operands),
                     site.kind == Kind::write ? dyn_cast<StoreInst>(&before) : nullptr, site});
  }

  void keep_sites(Instruction& instruction) {
    // The address that is checked must be the one that the source computes, also if it wraps.
    instruction.dropPoisonGeneratingAnnotations();
    instruction.dropUBImplyingAttrsAndUnknownMetadata(
        {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias, LLVMContext::MD_fpmath,
         LLVMContext::MD_nosanitize});
    if (const std::optional<IndexMark> mark = as_index_mark(instruction)) {
      keep(instruction, {mark->index, ConstantInt::get(mark->index->getType(), mark->length)}, {});
      instruction.eraseFromParent();
      return;
    }
    for (const Access& access : accesses_of(instruction)) {
      const bool is_plain = lies_plainly_within(access, [&](const Value* start) {
        const bool is_open = isa<AllocaInst>(start) ||
                             (access.kind == Kind::read && space_of(*start) != MemorySpace::local);
        return is_open ? size_of_variable(start, layout_) : 0;
      });
      if (!is_plain)
        keep(instruction, {*access.pointer, access.length},
             {.kind = access.kind, .alignment = access.alignment, .is_block = access.is_block});
      survey_.sees_order |= instruction.isAtomic() && !instruction.use_empty();
      survey_.acquires |= access.acquires;
    }
    survey_.acquires |= isa<FenceInst>(instruction);
  }

  /// The place in the argument block from which `start` was loaded.
  std::optional<ScreenedObject> as_pointer_in_argument(const Value* start) const {
    if (isa<IntToPtrInst>(start))
      start = cast<User>(start)->getOperand(0);
    const auto* const load = dyn_cast<LoadInst>(start);
    APInt offset(64, 0);
    const auto* const argument =
        load ? dyn_cast<Argument>(load->getPointerOperand()->stripAndAccumulateConstantOffsets(
                   layout_, offset, true))
             : nullptr;
    if (!argument || !argument->hasByValAttr() || layout_.getTypeStoreSize(load->getType()) != 8)
      return std::nullopt;
    const ArgumentInfo& info = kernel_.info.arguments[argument->getArgNo()];
    if (info.size < 8 || offset.ugt(info.size - 8))
      return std::nullopt;
    return ScreenedObject{.source = Source::pointer_in_argument,
                          .argument = argument->getArgNo(),
                          .place = info.offset + offset.getZExtValue()};
  }

  std::optional<ScreenedObject> describe(const Value* start) const {
    const auto* const argument = dyn_cast<Argument>(start);
    if (argument && !argument->hasByValAttr())
      return ScreenedObject{.source = Source::argument,
                            .space = space_of(*start),
                            .argument = argument->getArgNo(),
                            .place = kernel_.info.arguments[argument->getArgNo()].offset};
    if (isa<Argument, AllocaInst, GlobalVariable>(start))
      return ScreenedObject{.space = argument ? MemorySpace::constant : space_of(*start),
                            .place =
                                argument ? kernel_.info.arguments[argument->getArgNo()].offset : 0,
                            .size = size_of_variable(start, layout_)};
    if (primitive_of(*start) == Primitive::program_variables)
      return ScreenedObject{.source = Source::program_variables};
    return as_pointer_in_argument(start);
  }

  uint32_t object_at(Value* start) {
    const auto [known, is_new] = numbers_.try_emplace(start, unknown_object);
    const std::optional<ScreenedObject> object = is_new ? describe(start) : std::nullopt;
    if (!object)
      return known->second;
    // Several calls or loads may give the same pointer.
    const auto same = find_if(survey_.objects, [&](const ScreenedObject& other) {
      return object->source != Source::fixed && other.source == object->source &&
             other.place == object->place;
    });
    known->second = first_argument_object + (same - survey_.objects.begin());
    if (same == survey_.objects.end())
      add_object(*object, isa<Argument, AllocaInst, GlobalVariable>(start) ? start : nullptr);
    return known->second;
  }

  void add_object(const ScreenedObject& object, Value* start) {
    survey_.objects.push_back(object);
    starts_.push_back(start);
  }

  void resolve(Kept& kept, Provenance& provenance, const LostPointers& lost) {
    Site& site = kept.site;
    site.place = cast<Instruction>(kept.call);
    site.store = cast_or_null<StoreInst>(kept.store);
    Value* const pointer = site.place->getOperand(0);
    IRBuilder<> builder(site.place);
    if (pointer->getType()->isPointerTy()) {
      site.length = site.place->getOperand(1);
      const SmallVector<uint32_t, 2> candidates = provenance.candidates(pointer);
      if (is_contained(candidates, printf_object))
        return static_cast<void>(site.place->eraseFromParent());
      for (const uint32_t candidate : candidates)
        if (candidate >= first_argument_object)
          site.objects.push_back(candidate - first_argument_object);
      if (site.objects.empty()) {
        lost.locate(builder, pointer, site);
        if (site.objects.empty() && !isa<Constant>(getUnderlyingObject(pointer)))
          survey_.obstacle = "takes a pointer from memory, or makes one of an integer";
      } else {
        site.choice = candidates.size() > 1 ? provenance.of(pointer) : nullptr;
        site.position = provenance.position_of(builder, pointer);
      }
    } else {
      site.length = builder.getInt64(1);
      site.position = {pointer};
      site.objects = {static_cast<uint32_t>(survey_.objects.size())};
      add_object({.space = MemorySpace::constant,
                  .size = cast<ConstantInt>(site.place->getOperand(1))->getZExtValue()},
                 nullptr);
    }
    for (const uint32_t object : site.objects)
      note_use(site, survey_.objects[object]);
    result_.sites.push_back(std::move(site));
  }

  void note_use(const Site& site, ScreenedObject& object) {
    const uint64_t alignment = std::min(site.alignment.value(), max_alignment);
    object.alignment = std::max<uint64_t>(object.alignment, alignment);
    object.granule = std::min<uint64_t>(
        object.granule,
        site.size() == 0 ? 1 : commonAlignment(Align(alignment), site.size()).value());
    const SourceLine line = source_line(*site.place);
    std::optional<SourceLine>& use = object.uses[static_cast<size_t>(
        site.kind == Kind::atomic_update ? Kind::atomic_write : site.kind)];
    use = use.value_or(line) == line ? line : SourceLine();
    if (object.space == MemorySpace::constant && object.is_changed())
      survey_.obstacle = "may write to constant memory";
  }

  void write_terms() {
    std::vector<Value*> offsets;
    offsets.reserve(result_.sites.size());
    for (const Site& site : result_.sites) {
      IRBuilder<> builder(site.place);
      offsets.push_back(site.position.bytes(builder));
    }
    const DominatorTree dominators(function_);
    const LoopInfo loops(dominators);
    chains::TermWriter terms(survey_.terms, dominators, loops, nullptr);
    DenseMap<const BasicBlock*, std::vector<Test>> guards;
    for (const auto [site, offset] : zip_equal(result_.sites, offsets)) {
      const BasicBlock* const block = site.place->getParent();
      if (!dominators.isReachableFromEntry(block))
        continue;
      if (!guards.contains(block))
        guards[block] = terms.guards_of(*block);
      const bool is_sized = site.size() != 0 && site.size() <= UINT32_MAX;
      for (const uint32_t object : site.objects)
        survey_.touches.push_back({.argument = object,
                                   .offset = is_sized ? terms.of(*offset) : terms.unknown(64),
                                   .size = static_cast<uint32_t>(site.size()),
                                   .guards = guards[block]});
    }
  }

  WrittenKernel& kernel_;
  Function& function_;
  const DataLayout& layout_;
  SurveyedKernel result_;
  Survey& survey_;
  std::deque<Kept> kept_;
  DenseMap<const Value*, uint32_t> numbers_;
  std::vector<Value*> starts_; ///< Of the objects; null unless it is available everywhere
};

} // namespace

uint64_t Site::size() const {
  const auto* constant = dyn_cast<ConstantInt>(length);
  return constant ? constant->getZExtValue() : 0;
}

SurveyedKernel survey_kernel(WrittenKernel& kernel) {
  return Surveyor(kernel).run();
}

} // namespace weft::compiler::check
