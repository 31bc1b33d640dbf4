#pragma once

#include "artifact/claim.hpp"
#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/widen/prefetcher.hpp"
#include "compiler/cpu/widen/widen.hpp"

namespace weft::compiler::cpu {

/// The scalar types that a type is made of, in order.
llvm::SmallVector<llvm::Type*, 1> leaves_of(llvm::Type* type);
Values take_apart(llvm::IRBuilderBase& builder, llvm::Value* value);
llvm::Value* put_together(llvm::IRBuilderBase& builder, llvm::Type* type,
                          llvm::ArrayRef<llvm::Value*> leaves);

/// What the values of a region have become in the function that is being widened from it.
///
/// A value with an exact shape becomes its base, a scalar. Any other becomes one vector for
/// each of its leaves. Either exists once, or once for each part.
class Lanes {
public:
  Lanes(llvm::Function& region, const WidenOptions& options);

  const WidenOptions& options() const { return options_; }
  unsigned width() const { return options_.layout.width; }
  const Shape& shape(const llvm::Value* value) const { return shapes_[value]; }
  const Shapes& shapes() const { return shapes_; }
  unsigned parts(const llvm::Value* value) const {
    return per_part_.contains(value) ? options_.layout.parts : 1;
  }
  llvm::IRBuilder<>& builder() { return builder_; }
  Prefetcher& prefetcher() { return prefetcher_; }
  llvm::Type* vector_type(llvm::Type* leaf) const {
    return llvm::FixedVectorType::get(leaf, width());
  }

  /// The struct in which a value's vectors pass from one function to another.
  llvm::Type* bundle_type(llvm::Type* type) const;
  llvm::Value* bundle(llvm::Type* type, llvm::ArrayRef<llvm::Value*> vectors);
  void define_bundle(const llvm::Value* value, llvm::Value* bundle);

  /// Chooses the block whose mask applies, and the part that everything below refers to.
  void select(const llvm::BasicBlock& block, unsigned part);
  void define_scalar(const llvm::Value* value, llvm::Value* scalar);
  void define_vectors(const llvm::Value* value, Values vectors);

  llvm::Value* scalar(llvm::Value* value) const;
  Values vectors(llvm::Value* value);
  llvm::Value* vector(llvm::Value* value) { return vectors(value).front(); }
  llvm::Value* scalar_if_uniform(llvm::Value* value) {
    return shape(value).is_uniform() ? scalar(value) : vector(value);
  }
  /// The whole value in one lane, whose number is an i32.
  llvm::Value* in_lane(llvm::Value* value, llvm::Value* lane);
  llvm::Constant* constants(llvm::Type* leaf, const Offsets& offsets) const;

  /// Null if all lanes are running.
  llvm::Value* mask() { return mask_ ? vector(mask_) : nullptr; }
  /// Null if some lane of this part is sure to be running, which is so for any that `user` serves
  /// unless it is made for each part.
  llvm::Value* part_is_running(const llvm::Value* user);
  llvm::Value* to_bits(llvm::Value* mask) {
    return builder_.CreateBitCast(mask, builder_.getIntNTy(width()));
  }
  llvm::Value* all_of(llvm::Value* mask);
  /// A vector of pointers as 64-bit numbers, to compare or subtract.
  llvm::Value* as_numbers(llvm::Value* pointers);
  llvm::Value* are_equal(llvm::Value* first, llvm::Value* second);

  bool verifies() const { return verifies_; }
  /// Asserts a vector of conditions in the running lanes.
  void claim(Claim what, llvm::Value* holds);

  /// Emits `body` for each running lane in turn, and gathers its results, of type `type`.
  Values for_each_lane(llvm::Type* type, const std::function<llvm::Value*(llvm::Value* lane)>& body,
                       bool unrolled);

private:
  using Key = std::pair<const llvm::Value*, unsigned>;

  Key key(const llvm::Value* value) const { return {value, parts(value) > 1 ? part_ : 0}; }
  Values spread(llvm::Value* first, const Offsets& offsets);

  const WidenOptions& options_;
  Shapes shapes_;
  llvm::DenseSet<const llvm::Value*> per_part_;
  llvm::IRBuilder<> builder_;
  llvm::Value* mask_ = nullptr;
  unsigned part_ = 0;
  llvm::DenseMap<Key, llvm::Value*> scalars_;
  llvm::DenseMap<Key, Values> vectors_;
  Prefetcher prefetcher_;
  bool verifies_;
};

/// Each returns false, having emitted nothing, if the instruction must run one lane at a time.
bool widen_operation(Lanes& lanes, llvm::Instruction& instruction);
bool widen_access(Lanes& lanes, llvm::Instruction& access);
bool widen_call(Lanes& lanes, llvm::CallInst& call);
void widen_atomic(Lanes& lanes, llvm::AtomicRMWInst& update);

/// Computes an exact value whose operands differ between lanes again, as a plain vector, and
/// asserts that it is its base plus its offsets, along with the facts from which that was derived.
void verify_shape(Lanes& lanes, llvm::Instruction& instruction);

} // namespace weft::compiler::cpu
