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

/// The place of a part in its layout, in x and in y.
using Part = std::array<unsigned, 2>;

/// What the values of a region have become in the function that is being widened from it.
///
/// A value with an exact shape becomes its base, a scalar. Any other becomes one vector for
/// each of its leaves. Either exists once for all the parts that agree on it.
class Lanes {
public:
  Lanes(llvm::Function& region, const WidenOptions& options);

  const WidenOptions& options() const { return options_; }
  unsigned width() const { return options_.layout.width; }
  const Shape& shape(const llvm::Value* value) const { return shapes_[value]; }
  const Shapes& shapes() const { return shapes_; }
  /// Those that make a value: along an axis on which it does not change, only the first.
  llvm::SmallVector<Part, 8> parts(const llvm::Value* value) const;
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
  void select(const llvm::BasicBlock& block, Part part);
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
  /// Whether any lane runs in the parts that this copy of `user` serves. Null if that is sure,
  /// because the block runs.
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
  /// The i1 that such a claim tests.
  llvm::Value* holds_if_running(llvm::Value* holds);

  /// Emits `body` for each running lane in turn, and gathers its results, of type `type`.
  Values for_each_lane(llvm::Type* type, const std::function<llvm::Value*(llvm::Value* lane)>& body,
                       bool unrolled);

private:
  using Key = std::tuple<const llvm::Value*, unsigned, unsigned>;

  bool changes(const llvm::Value* value, unsigned axis) const {
    return per_part_[axis].contains(value);
  }
  Key key(const llvm::Value* value) const {
    return {value, changes(value, 0) ? part_[0] : 0, changes(value, 1) ? part_[1] : 0};
  }
  Values spread(llvm::Value* first, const Offsets& offsets);

  const WidenOptions& options_;
  Shapes shapes_;
  std::array<llvm::DenseSet<const llvm::Value*>, 2> per_part_;
  llvm::IRBuilder<> builder_;
  llvm::Value* mask_ = nullptr;
  Part part_{};
  llvm::DenseMap<Key, llvm::Value*> scalars_;
  llvm::DenseMap<Key, Values> vectors_;
  Prefetcher prefetcher_;
  bool verifies_;
};

/// Each returns false, having emitted nothing, if the instruction must run one lane at a time.
bool widen_operation(Lanes& lanes, llvm::Instruction& instruction);
bool widen_call(Lanes& lanes, llvm::CallInst& call);
/// This one emits all the parts.
bool widen_access(Lanes& lanes, llvm::Instruction& access);
void widen_atomic(Lanes& lanes, llvm::AtomicRMWInst& update);

/// A scalar that is true if the condition holds in a lane of any part, and seldom otherwise.
///
/// A value with an exact shape is compared only at its lowest and its highest lane, as scalars.
/// Unless it wraps between those, which counts as true, the others lie between them.
llvm::Value* perhaps_in_any_lane(Lanes& lanes, const llvm::BasicBlock& block,
                                 llvm::Value* condition);

/// Computes an exact value whose operands differ between lanes again, as a plain vector, and
/// asserts that it is its base plus its offsets, along with the facts from which that was derived.
void verify_shape(Lanes& lanes, llvm::Instruction& instruction);

} // namespace weft::compiler::cpu
