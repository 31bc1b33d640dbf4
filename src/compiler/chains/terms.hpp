#pragma once

#include "artifact/reach.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace weft::compiler::chains {

/// Turns a kernel's integers into terms. A term covers every value that the integer takes in a
/// work-item; what is not understood becomes `unknown`, which covers all. No flag such as `nsw` is
/// believed.
class TermWriter {
public:
  /// `element` is the counter of the grid-stride loop, or null.
  TermWriter(std::vector<Term>& terms, const llvm::DominatorTree& dominators,
             const llvm::LoopInfo& loops, const llvm::Value* element)
      : terms_(terms), dominators_(dominators), loops_(loops), element_(element) {}

  uint32_t of(llvm::Value& value);
  uint32_t unknown(unsigned bits) { return add({.bits = static_cast<uint8_t>(bits)}); }
  /// The bytes from `base` to `pointer`; unknown unless only indexing and casts lie between.
  uint32_t offset_of(llvm::Value& pointer, const llvm::Value& base);
  std::optional<Test> test_of(llvm::CmpInst::Predicate predicate, llvm::Value& left,
                              llvm::Value& right);
  /// Tests of the ids that hold wherever the block runs.
  std::vector<Test> guards_of(const llvm::BasicBlock& block);

  bool follows_ids(uint32_t term) const { return follows_ids_[term]; }

private:
  uint32_t add(const Term& term);
  uint32_t constant(int64_t value, unsigned bits);
  Term describe(llvm::Value& value);
  Term describe_arithmetic(llvm::BinaryOperator& operation);
  Term describe_call(llvm::CallInst& call);
  Term describe_phi(llvm::PHINode& phi);
  Term describe_counter(llvm::PHINode& phi, const llvm::Loop& loop);
  Term choice(llvm::Value* condition, llvm::Value& if_true, llvm::Value& if_false);
  void add_guards(llvm::Value& condition, bool holds, std::vector<Test>& guards);

  std::vector<Term>& terms_;
  const llvm::DominatorTree& dominators_;
  const llvm::LoopInfo& loops_;
  const llvm::Value* element_;
  llvm::DenseMap<const llvm::Value*, uint32_t> known_;
  std::vector<bool> follows_ids_;
  unsigned depth_ = 0;
};

/// The terms that this one is made of.
llvm::SmallVector<uint32_t, 4> parts_of(const Term& term);

} // namespace weft::compiler::chains
