#include "compiler/check/screen/backend.hpp"

#include "compiler/check/accesses.hpp"
#include "compiler/check/screen/intervals.hpp"
#include "compiler/check/screen/records.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/guard_division.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/cpu/backend.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

using Kind = CheckSite::Kind;
using Watch = ObjectPlan::Watch;

/// These come before the survey, which optimises the divisions and variables that are not needed.
void claim_defined_values(WrittenKernel& kernel) {
  for (const PrivateRead& read : kernel.private_reads) {
    IRBuilder<> builder(read.is_written->getNextNode());
    builder.SetCurrentDebugLocation(read.is_written->getDebugLoc());
    claim(builder, Claim::no_fault, read.is_written);
  }
  for (Instruction& instruction : instructions(*kernel.function)) {
    IRBuilder<> builder(&instruction);
    if (Value* const is_zero = divides_by_zero(builder, instruction))
      claim(builder, Claim::no_fault, builder.CreateNot(is_zero));
  }
}

bool has_barrier(Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    return primitive_of(instruction) == Primitive::barrier;
  });
}

/// Then local memory cannot race, and private records let the groups go into the lanes.
bool is_alone_with_its_variables(const Survey& survey, const Variant& variant) {
  return variant.local_size == std::array<uint32_t, 3>{1, 1, 1} &&
         none_of(survey.objects, [](const ScreenedObject& object) {
           return object.space == MemorySpace::local &&
                  object.source != ScreenedObject::Source::fixed;
         });
}

class Screener {
public:
  Screener(LoweredKernel& kernel, SurveyedKernel surveyed, const ScreenRequest& request)
      : survey_(std::move(surveyed.survey)), sites_(std::move(surveyed.sites)), request_(request),
        sub_group_size_(kernel.info.sub_group_size),
        is_alone_(is_alone_with_its_variables(survey_, request.variant)),
        has_local_records_(!request.bounds_only && !is_alone_ &&
                           (has_barrier(*kernel.function) || watches(MemorySpace::local))),
        parameters_(add_parameters(kernel, survey_, has_local_records_)),
        function_(*kernel.function), company_(function_, sites_),
        compares_and_swaps_(any_of(instructions(function_), IsaPred<AtomicCmpXchgInst>)) {}

  void run() {
    gather_variables(function_);
    set_records_apart();
    if (watches(MemorySpace::global))
      global_stamper_ = survey_.fences_global_memory
                            ? Stamper::for_global_memory(function_, parameters_)
                            : Stamper::for_range(function_);
    if (has_local_records_) {
      local_stamper_ = Stamper::for_local_memory(function_, sub_group_size_);
      claim_same_barriers(function_, parameters_);
    } else if (!request_.bounds_only) {
      add_private_records();
    }
    for (const Site& site : sites_)
      check(site);
    if (survey_.may_wait && holds_claims(function_))
      stop_waiting_for_the_failed();
    for (const Site& site : sites_)
      site.place->eraseFromParent();
    if (has_local_records_)
      clear_local_records(function_, parameters_);
  }

private:
  bool watches(MemorySpace space) const {
    return any_of(zip_equal(survey_.objects, request_.objects), [&](const auto& both) {
      return std::get<0>(both).space == space && std::get<1>(both).watch > Watch::uses;
    });
  }

  void set_records_apart() {
    MDBuilder metadata(function_.getContext());
    scope_ =
        MDNode::get(function_.getContext(),
                    metadata.createAnonymousAliasScope(metadata.createAnonymousAliasScopeDomain()));
    for (Instruction& instruction : instructions(function_))
      if (isa<LoadInst, StoreInst>(instruction))
        instruction.setMetadata(
            LLVMContext::MD_noalias,
            MDNode::concatenate(instruction.getMetadata(LLVMContext::MD_noalias), scope_));
  }

  void add_private_records() {
    for (auto [object, plan, slot] :
         zip_equal(survey_.objects, request_.objects, parameters_.slots)) {
      if (object.space != MemorySpace::local)
        continue;
      IRBuilder<> builder(&function_.front().front());
      const uint64_t count = object.size / plan.granule;
      slot.records = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), count));
      builder.SetInsertPoint(function_.front().getFirstNonPHIOrDbgOrAlloca());
      builder.CreateMemSet(slot.records, builder.getInt8(0), count * sizeof(uint32_t), Align(4));
    }
  }

  void check(const Site& site) {
    IRBuilder<> builder(site.place);
    if (site.size() == 0)
      enter_branch(builder, builder.CreateIsNotNull(site.length));
    claim_aligned(builder, site);
    if (!site.choice)
      return check_in(builder, site, site.objects.front());

    Instruction* const place = &*builder.GetInsertPoint();
    claim(builder, Claim::no_fault,
          builder.CreateICmpUGE(site.choice, builder.getInt32(first_argument_object)));
    for (const uint32_t object : site.objects) {
      builder.SetInsertPoint(place);
      enter_branch(builder, builder.CreateICmpEQ(site.choice,
                                                 builder.getInt32(first_argument_object + object)));
      check_in(builder, site, object);
    }
  }

  /// The device sees that each object starts at a multiple of ScreenedObject::alignment.
  static void claim_aligned(IRBuilder<>& builder, const Site& site) {
    const uint64_t mask = std::min(site.alignment.value(), max_alignment) - 1;
    if (((site.position.unit | site.position.rest) & mask) != 0)
      claim(builder, Claim::no_fault,
            builder.CreateIsNull(builder.CreateAnd(site.position.bytes(builder), mask)));
  }

  void check_in(IRBuilder<>& builder, const Site& site, uint32_t object) {
    const ObjectPlan& plan = request_.objects[object];
    const Parameters::Slot& slot = parameters_.slots[object];
    if (!plan.in_bounds) {
      Value* size = slot.size;
      if (request_.variant.has(Fact::small_buffers) && !isa<Constant>(size))
        size = builder.CreateAnd(builder.CreateTrunc(size, builder.getInt32Ty()), INT32_MAX);
      claim(builder, Claim::no_fault, site.position.fits(builder, site.length, size));
    }
    const bool is_local = survey_.objects[object].space == MemorySpace::local;
    Watch watch = plan.watch;
    if (is_local && is_alone_ && watch == Watch::races)
      watch = site.kind == Kind::read ? Watch::unwritten : Watch::uses;
    else if (is_local && watch == Watch::races && company_.is_alike(site, object))
      watch = site.kind == Kind::write          ? Watch::writers
              : site.kind == Kind::atomic_write ? Watch::races
                                                : Watch::unwritten;
    record_access(builder, site,
                  {.watch = watch,
                   .granule = plan.granule,
                   .records = slot.records,
                   .zero = is_local && is_alone_ ? builder.getInt64(0) : parameters_.zero,
                   .stamper = is_local ? &local_stamper_ : &global_stamper_,
                   .claims_written = !request_.bounds_only,
                   .atomics_count_as_reads = compares_and_swaps_,
                   .scope = scope_});
  }

  /// A group whose claim breaks leaves at once, perhaps with a lock that others wait for.
  void stop_waiting_for_the_failed() {
    for (Instruction& instruction : instructions(function_)) {
      if ((!instruction.isAtomic() && !instruction.isVolatile()) || instruction.use_empty())
        continue;
      IRBuilder<> builder(&instruction);
      Value* const word = builder.CreatePtrAdd(
          call_primitive(builder, Primitive::printf_buffer, builder.getPtrTy(global_space)),
          builder.getInt64(broken_claim_offset));
      claim(builder, Claim::no_fault,
            builder.CreateIsNull(builder.CreateLoad(builder.getInt32Ty(), word, true)));
    }
  }

  Survey survey_;
  std::vector<Site> sites_;
  const ScreenRequest& request_;
  uint32_t sub_group_size_;
  bool is_alone_;
  bool has_local_records_;
  Parameters parameters_;
  Function& function_;
  LocalCompany company_;
  bool compares_and_swaps_;
  MDNode* scope_ = nullptr;
  Stamper global_stamper_;
  Stamper local_stamper_;
};

} // namespace

KernelCode generate_screen(LLVMContext& context, CodeRequest request, const ScreenRequest& screen) {
  request.variant.local_size = screen.variant.local_size;
  request.variant.facts = screen.variant.facts;
  WrittenKernel kernel = lower_as_written(
      context, request, screen.bounds_only ? Tracking::none : Tracking::after_good_accesses);
  if (!screen.bounds_only)
    claim_defined_values(kernel);
  SurveyedKernel surveyed = survey_kernel(kernel);
  if (screen.is_survey)
    return {.success = true, .survey = std::move(surveyed.survey)};
  if (!surveyed.survey.obstacle.empty() || surveyed.survey.objects.size() != screen.objects.size())
    throw CompileError("internal error: the screen does not match its survey");

  kernel.info.observes_groups = surveyed.survey.observes_groups;
  Screener(kernel, std::move(surveyed), screen).run();
  Function& function = *kernel.function;
  guard_divisions(function);
  if (!request.listings)
    StripDebugInfo(*kernel.module); // The claims have their lines by now.
  verify(*kernel.module, "screening");
  // The kernel's own claims, and what it prints, are left to the fibers.
  const bool may_suspect = holds_claims(function) || kernel.info.uses_printf_buffer();
  kernel.optimise = true;
  kernel.debug = false;
  KernelCode code = cpu::generate(std::move(kernel), request);
  code.may_suspect = may_suspect;
  return code;
}

} // namespace weft::compiler::check
