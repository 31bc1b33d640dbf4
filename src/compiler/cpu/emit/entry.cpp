#include "compiler/cpu/emit/entry.hpp"

#include "compiler/cpu/ir/ir_tools.hpp"

#include "compiler/cpu/emit/take_turns.hpp"
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;
using Triplet = std::array<Value*, 3>;

class EntryBuilder {
public:
  EntryBuilder(const Regions& regions, ArrayRef<RegionCode> code, const Geometry& geometry)
      : regions_(regions), code_(code), geometry_(geometry),
        model_(code[0].fast ? *code[0].fast : *code[0].general), builder_(model_.getContext()) {}

  Function* run() {
    Type* const pointer = builder_.getPtrTy();
    entry_ = Function::Create(
        FunctionType::get(builder_.getVoidTy(), SmallVector<Type*>(5, pointer), false),
        Function::ExternalLinkage, "entry", model_.getParent());
    builder_.SetInsertPoint(BasicBlock::Create(model_.getContext(), "entry", entry_));
    for (const Argument& argument : model_.args())
      arguments_.push_back(argument.getArgNo() < 4
                               ? static_cast<Value*>(entry_->getArg(argument.getArgNo()))
                               : Constant::getNullValue(argument.getType()));
    Type* const shared = ArrayType::get(builder_.getInt8Ty(), regions_.shared_bytes);
    argument(Parameter::saved) = builder_.CreateAlloca(shared);
    argument(Parameter::saving) = builder_.CreateAlloca(shared);
    argument(Parameter::declined) = builder_.CreateAlloca(builder_.getInt8Ty());
    argument(Parameter::frame_items) = count_frame_items();

    Type* const type =
        argument(geometry_.ignores_groups ? Parameter::x : Parameter::group_x)->getType();
    Triplet begin{}, end{};
    for (size_t d = 0; d < 3; ++d) {
      begin[d] = builder_.CreateTrunc(
          load_word(builder_, entry_->getArg(4), offsetof(Box, begin) + d * sizeof(uint64_t)),
          type);
      end[d] = builder_.CreateTrunc(
          load_word(builder_, entry_->getArg(4), offsetof(Box, end) + d * sizeof(uint64_t)), type);
      // Says what the box's contract says, in a way that LLVM can use.
      begin[d] = builder_.CreateAnd(begin[d], APInt::getSignedMaxValue(type->getIntegerBitWidth()));
    }
    if (geometry_.ignores_groups) {
      begin[0] = builder_.CreateAnd(
          begin[0], ConstantInt::getSigned(type, -static_cast<int>(code_[0].layout.width)));
      emit_region(code_[0], begin, end);
    } else {
      emit_groups(begin, end, 3);
    }
    builder_.CreateRetVoid();
    inline_calls();
    return entry_;
  }

private:
  Value*& argument(Parameter which, unsigned dimension = 0) {
    return arguments_[static_cast<unsigned>(which) + dimension];
  }
  bool has_barriers() const { return code_.size() > 1; }
  bool has_group_frames() const { return has_barriers() || code_[0].may_pause; }

  Value* count_frame_items() {
    if (!has_group_frames())
      return builder_.getInt32(code_[0].layout.width * code_[0].layout.part_count());
    if (geometry_.knows_group_size())
      return builder_.getInt32(frame_items_for_group(uint64_t{geometry_.extent(0)} *
                                                     geometry_.extent(1) * geometry_.extent(2)));
    return builder_.CreateTrunc(
        load_word(builder_, argument(Parameter::launch), offsetof(CpuLaunch, frame_items)),
        builder_.getInt32Ty());
  }

  void emit_groups(const Triplet& begin, const Triplet& end, unsigned dimensions) {
    if (dimensions == 0)
      return emit_group();
    const unsigned d = dimensions - 1;
    emit_loop(builder_, begin[d], end[d], 1, [&](Value* group) {
      argument(Parameter::group_x, d) = group;
      emit_groups(begin, end, d);
    });
  }

  void emit_group() {
    Triplet size{};
    for (unsigned d = 0; d < 3; ++d)
      size[d] = emit_local_size(builder_, geometry_, argument(Parameter::launch),
                                argument(Parameter::group_x, d), d);
    if (geometry_.swaps_axes)
      std::swap(size[0], size[1]);
    if (geometry_.linear)
      size = {builder_.CreateMul(builder_.CreateMul(size[0], size[1]), size[2]),
              builder_.getInt32(1), builder_.getInt32(1)};

    SmallVector<BasicBlock*> starts;
    for (size_t i = 0; i < code_.size(); ++i)
      starts.push_back(BasicBlock::Create(model_.getContext(), "region", entry_));
    builder_.CreateBr(starts[0]);
    BasicBlock* const done = BasicBlock::Create(model_.getContext(), "group.end", entry_);
    const auto block_for = [&](unsigned successor) {
      return successor == 0 ? done : starts[successor];
    };

    for (auto [region, code, start] : zip_equal(regions_.list, code_, starts)) {
      builder_.SetInsertPoint(start);
      if (has_barriers())
        builder_.CreateStore(builder_.getInt32(0), argument(Parameter::saving));
      Value* const zero = builder_.getInt32(0);
      const auto emit_round = [&] { emit_region(code, {zero, zero, zero}, size); };
      if (code.may_pause)
        emit_rounds(emit_round);
      else
        emit_round();
      if (has_barriers())
        builder_.CreateMemCpy(argument(Parameter::saved), Align(1), argument(Parameter::saving),
                              Align(1), regions_.shared_bytes);
      if (region.successors.size() < 2) {
        builder_.CreateBr(region.successors.empty() ? done : block_for(region.successors[0]));
        continue;
      }
      SwitchInst* const choice = builder_.CreateSwitch(
          builder_.CreateLoad(builder_.getInt32Ty(), argument(Parameter::saving)),
          block_for(region.successors[0]));
      for (const unsigned successor : drop_begin(region.successors))
        choice->addCase(builder_.getInt32(successor), block_for(successor));
    }
    builder_.SetInsertPoint(done);
  }

  void emit_rounds(function_ref<void()> emit_round) {
    Value* const flags = argument(Parameter::declined);
    builder_.CreateStore(builder_.getInt8(0), flags);
    BasicBlock* const round = BasicBlock::Create(model_.getContext(), "round", entry_);
    builder_.CreateBr(round);
    builder_.SetInsertPoint(round);
    emit_round();
    Value* const paused =
        builder_.CreateAnd(builder_.CreateLoad(builder_.getInt8Ty(), flags), some_paused);
    builder_.CreateStore(builder_.getInt8(later_round), flags);
    BasicBlock* const after = BasicBlock::Create(model_.getContext(), "rounds.end", entry_);
    builder_.CreateCondBr(builder_.CreateIsNotNull(paused), round, after);
    builder_.SetInsertPoint(after);
  }

  void emit_region(const RegionCode& code, const Triplet& begin, const Triplet& end) {
    const std::array<unsigned, 2> step = code.layout.step();
    argument(Parameter::x_end) = end[0];
    emit_loop(builder_, begin[2], end[2], 1, [&](Value* z) {
      emit_loop(builder_, begin[1], end[1], step[1], [&](Value* y) {
        emit_loop(builder_, begin[0], end[0], step[0],
                  [&](Value* x) { emit_step(code, step, {x, y, z}, end); });
      });
    });
  }

  void emit_step(const RegionCode& code, const std::array<unsigned, 2>& step, const Triplet& first,
                 const Triplet& end) {
    if (!code.fast || !code.general)
      return call(code.fast ? code.fast : code.general, first, end);

    const auto past = [&](unsigned d) {
      return builder_.CreateNSWAdd(first[d], ConstantInt::get(first[d]->getType(), step[d]));
    };
    Value* fits = builder_.getTrue();
    for (const unsigned d : {0, 1})
      if (step[d] > 1 && !(geometry_.knows_group_size() && geometry_.extent(d) % step[d] == 0))
        fits = builder_.CreateAnd(builder_.CreateICmpSLE(past(d), end[d]), fits);
    const auto try_fast = [&] {
      builder_.CreateStore(builder_.getInt8(0), argument(Parameter::declined));
      call(code.fast, first, end);
      return Values{builder_.CreateIsNull(
          builder_.CreateLoad(builder_.getInt8Ty(), argument(Parameter::declined)))};
    };
    Value* const finished =
        emit_choice(builder_, fits, try_fast, [&] { return Values{builder_.getFalse()}; })[0];

    const auto run_parts = [&] {
      const auto for_each_part = [&](unsigned d, const std::function<void(Value*)>& body) {
        if (code.layout.parts[d] == 1)
          return body(first[d]);
        emit_loop(builder_, first[d],
                  builder_.CreateBinaryIntrinsic(Intrinsic::smin, past(d), end[d]),
                  step[d] / code.layout.parts[d], body);
      };
      for_each_part(1, [&](Value* y) {
        for_each_part(0, [&](Value* x) { call(code.general, {x, y, first[2]}, end); });
      });
      return Values{};
    };
    emit_choice(builder_, finished, [] { return Values{}; }, run_parts);
  }

  void call(Function* function, const Triplet& id, const Triplet& end) {
    for (unsigned d = 0; d < 3; ++d)
      argument(Parameter::x, d) = id[d];
    if (has_group_frames()) {
      Value* const row = builder_.CreateNSWAdd(builder_.CreateNSWMul(id[2], end[1]), id[1]);
      argument(Parameter::item) = builder_.CreateNSWAdd(builder_.CreateNSWMul(row, end[0]), id[0]);
    }
    calls_.push_back(builder_.CreateCall(function, arguments_));
  }

  void inline_calls() {
    for (CallInst* call : calls_) {
      Function* const callee = call->getCalledFunction();
      callee->setAttributes({});
      InlineFunctionInfo info;
      InlineFunction(*call, info, false, nullptr, false);
      callee->eraseFromParent();
    }
  }

  const Regions& regions_;
  ArrayRef<RegionCode> code_;
  const Geometry& geometry_;
  Function& model_;
  IRBuilder<> builder_;
  Function* entry_ = nullptr;
  SmallVector<Value*> arguments_;
  SmallVector<CallInst*> calls_;
};

} // namespace

Function* build_entry(const Regions& regions, ArrayRef<RegionCode> code, const Geometry& geometry) {
  return EntryBuilder(regions, code, geometry).run();
}

} // namespace weft::compiler::cpu
