#include "artifact/cpu_launch.hpp"

#include "compiler/cpu/analysis/windows.hpp"
#include "compiler/cpu/widen/addresses.hpp"

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/cpu/widen/transpositions.hpp"
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// A whole register that goes to an output, past the caches if that is too large for them.
struct Streamed {
  Value* value;
  Value* address;
};

/// One load or store, for one part. Its data is a vector for each component.
class Access {
public:
  /// What it adds to `streamed` is for the caller to store.
  Access(Lanes& lanes, Instruction& access, SmallVectorImpl<Streamed>& streamed)
      : lanes_(lanes), streamed_(streamed), builder_(lanes.builder()), access_(access),
        pointer_(getLoadStorePointerOperand(&access)), type_(getLoadStoreType(&access)),
        element_(type_->getScalarType()), components_(leaves_of(type_).size()),
        element_bytes_(access.getDataLayout().getTypeStoreSize(element_)),
        is_store_(isa<StoreInst>(access)), width_(lanes.width()) {}

  void emit() {
    const Shape& shape = lanes_.shape(pointer_);
    if (shape.is_uniform())
      return emit_shared();
    mask_ = lanes_.mask();
    if (is_store_)
      data_ = lanes_.vectors(access_.getOperand(0));
    // LLVM moves halves one by one, and integers by shuffles.
    if (element_->isHalfTy())
      data_ = as_vectors_of(element_ = builder_.getInt16Ty(), data_);

    Values loaded;
    const std::optional<Windows> windows =
        shape.kind == Shape::varying ? std::nullopt : plan_windows(shape.offsets);
    if (windows && shape.is_exact()) {
      loaded = move_windows(lanes_.scalar(pointer_), *windows);
    } else if (Addresses addresses(lanes_, pointer_); windows) {
      loaded = emit_choice(
          builder_, addresses.follow(shape.offsets),
          [&] { return move_windows(addresses.in_lane(builder_.getInt32(0)), *windows); },
          [&] { return move_scattered(addresses, true); });
    } else {
      if (lanes_.options().remark && (components_ == 1 || !shape.is_exact()))
        lanes_.options().remark(access_, is_store_ ? Remark::Kind::scatter : Remark::Kind::gather);
      loaded = move_scattered(addresses, false);
    }
    if (!is_store_)
      lanes_.define_vectors(&access_, as_vectors_of(type_->getScalarType(), loaded));
  }

private:
  template <class SomeInstruction>
  SomeInstruction* tag(SomeInstruction* instruction) const {
    instruction->setAAMetadata(access_.getAAMetadata());
    if (isa<LoadInst>(instruction))
      instruction->copyMetadata(access_, {LLVMContext::MD_invariant_load});
    return instruction;
  }

  Values as_vectors_of(Type* leaf, Values vectors) {
    for (Value*& vector : vectors)
      vector = builder_.CreateBitCast(vector, lanes_.vector_type(leaf));
    return vectors;
  }

  /// LLVM 22 merges a masked load into a later select by the same mask, even across a store.
  Value* pin(CallInst* masked_load) { return builder_.CreateFreeze(tag(masked_load)); }

  Value* load(Type* type, Value* address) {
    return tag(builder_.CreateAlignedLoad(type, address, Align(1)));
  }
  StoreInst* store(Value* value, Value* address) {
    return tag(builder_.CreateAlignedStore(value, address, Align(1)));
  }

  /// Where lanes that are not running load and store.
  Value* harmless_address() {
    BasicBlock& entry = builder_.GetInsertBlock()->getParent()->front();
    constexpr unsigned largest_access = 256;
    const auto existing = find_if(entry, IsaPred<AllocaInst>);
    Value* const scratch =
        existing != entry.end()
            ? &*existing
            : new AllocaInst(ArrayType::get(builder_.getInt8Ty(), largest_access), 0, "scratch",
                             entry.begin());
    return builder_.CreateAddrSpaceCast(scratch, pointer_->getType());
  }

  /// All lanes have the same address. Of several values the last lane's is stored.
  void emit_shared() {
    Value* address = lanes_.scalar(pointer_);
    Value* const running = lanes_.part_is_running(&access_);
    if (!is_store_) {
      Instruction* const copy = access_.clone();
      copy->setOperand(0, running ? builder_.CreateSelect(running, address, harmless_address())
                                  : address);
      if (running)
        copy->dropUnknownNonDebugMetadata();
      cast<LoadInst>(copy)->setAlignment(Align(1));
      return lanes_.define_scalar(&access_, builder_.Insert(copy));
    }
    const auto store_last = [&] {
      Value* lane = builder_.getInt32(width_ - 1);
      if (Value* mask = lanes_.mask(); mask && !lanes_.shape(access_.getOperand(0)).is_uniform())
        lane = builder_.CreateXor(
            builder_.CreateBinaryIntrinsic(
                Intrinsic::ctlz, builder_.CreateZExt(lanes_.to_bits(mask), builder_.getInt32Ty()),
                builder_.getTrue()),
            31);
      store(lanes_.in_lane(access_.getOperand(0), lane), address);
      return Values{};
    };
    emit_choice(builder_, running ? running : builder_.getTrue(), store_last,
                [] { return Values{}; });
  }

  /// Small components travel together as one integer.
  void pack(unsigned most_bytes) {
    const unsigned bytes = components_ * element_bytes_;
    if (components_ == 1 || bytes > most_bytes || !isPowerOf2_32(bytes))
      return;
    element_ = builder_.getIntNTy(bytes * 8);
    element_bytes_ = bytes;
    components_ = 1;
    if (!is_store_)
      return;
    const unsigned bits = type_->getScalarSizeInBits();
    Value* packed = Constant::getNullValue(lanes_.vector_type(element_));
    for (auto [i, component] : enumerate(data_)) {
      Value* const integer =
          builder_.CreateBitCast(component, lanes_.vector_type(builder_.getIntNTy(bits)));
      packed = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(builder_.CreateFreeze(integer), packed->getType()),
                             i * bits),
          packed);
    }
    data_ = {packed};
  }

  Values unpack(Values loaded) {
    const size_t count = leaves_of(type_).size();
    if (is_store_ || loaded.size() == count)
      return loaded;
    const unsigned bits = type_->getScalarSizeInBits();
    return map_to_vector<1>(seq<size_t>(count), [&](size_t i) {
      Value* const integer = builder_.CreateTrunc(builder_.CreateLShr(loaded[0], i * bits),
                                                  lanes_.vector_type(builder_.getIntNTy(bits)));
      return builder_.CreateBitCast(integer, lanes_.vector_type(type_->getScalarType()));
    });
  }

  std::optional<Windows> plan_windows(Offsets offsets) {
    offsets.resize(width_);
    if (all_of(offsets,
               [&](int64_t offset) { return offset % (components_ * element_bytes_) == 0; }))
      pack(4);
    std::optional<Windows> windows =
        cover(offsets, element_bytes_, components_, lanes_.options().profile.register_bytes);
    // Records that lie apart are best moved one by one, and transposed together.
    if (windows && !mask_ && components_ > 1 && windows->starts.size() == width_ &&
        !is_dense(*windows) && lanes_.shape(pointer_).is_exact() && !windows->overlapping)
      return std::nullopt;
    const bool slow_gaps = windows && is_store_ && !lanes_.options().profile.native_masks &&
                           is_contained(windows->owners, -1) && !may_write_back(*windows);
    return slow_gaps || (windows && is_store_ && mask_ && windows->overlapping) ? std::nullopt
                                                                                : windows;
  }

  void prefetch(Value* first, const Windows& windows) {
    if (windows.starts.front() == 0)
      lanes_.prefetcher().follow(access_, first,
                                 (windows.starts.back() + windows.length) * element_bytes_);
  }

  /// Which elements of a window are moved; null for all.
  Value* window_mask(const Windows& windows, size_t window) {
    const ArrayRef<int> owners =
        ArrayRef(windows.owners).slice(window * windows.length, windows.length);
    const bool may_read_gaps =
        !is_store_ && !(windows.overhanging && window + 1 == windows.starts.size());
    if (!mask_ && (may_read_gaps || !is_contained(owners, -1)))
      return nullptr;
    Type* const mask_type = lanes_.vector_type(builder_.getInt1Ty());
    Value* const running = mask_ ? mask_ : Constant::getAllOnesValue(mask_type);
    // An element that several lanes read is needed if any of them is running.
    SmallVector<SmallVector<int>, 1> layers;
    SmallVector<unsigned> readers(windows.length);
    for (auto [index, place] : enumerate(windows.places)) {
      if (place / windows.length != window)
        continue;
      const unsigned layer = readers[place % windows.length]++;
      if (layer == layers.size())
        layers.emplace_back(windows.length, width_);
      layers[layer][place % windows.length] = index % width_;
    }
    Value* needed = nullptr;
    for (const SmallVector<int>& layer : layers) {
      Value* const some =
          builder_.CreateShuffleVector(running, Constant::getNullValue(mask_type), layer);
      needed = needed ? builder_.CreateOr(needed, some) : some;
    }
    return needed;
  }

  Values move_windows(Value* first, const Windows& windows) {
    const auto move = [&] {
      return is_store_ ? store_windows(first, windows) : unpack(load_windows(first, windows));
    };
    if (!mask_ || lanes_.options().profile.native_masks ||
        (is_store_ ? may_write_back(windows) : element_bytes_ >= 4))
      return move();
    return emit_choice(
        builder_, lanes_.all_of(mask_),
        [&] {
          Value* const mask = std::exchange(mask_, nullptr);
          Values loaded = move();
          mask_ = mask;
          return loaded;
        },
        move);
  }

  Values load_windows(Value* first, const Windows& windows) {
    prefetch(first, windows);
    Type* const type = FixedVectorType::get(element_, windows.length);
    Values loaded;
    for (auto [window, start] : enumerate(windows.starts)) {
      Value* const address = builder_.CreateConstGEP1_64(element_, first, start);
      Value* const mask = window_mask(windows, window);
      loaded.push_back(mask ? pin(builder_.CreateMaskedLoad(type, address, Align(1), mask,
                                                            Constant::getNullValue(type)))
                            : load(type, address));
    }
    if (is_dense(windows))
      return transpose(builder_, loaded, Order::components);
    Value* const whole = concatenate(loaded);
    return map_to_vector<1>(seq(components_), [&](unsigned component) {
      return builder_.CreateShuffleVector(
          whole, ArrayRef(windows.places).slice(size_t{component} * width_, width_));
    });
  }

  Values store_windows(Value* first, const Windows& windows) {
    const Values values =
        is_dense(windows)
            ? transpose(builder_, data_, Order::records)
            : map_to_vector<1>(seq(windows.starts.size()), [&, whole = concatenate(data_)](
                                                               size_t window) {
                return builder_.CreateShuffleVector(
                    whole, ArrayRef(windows.owners).slice(window * windows.length, windows.length));
              });
    const bool streams = may_stream(windows);
    if (!streams)
      prefetch(first, windows);
    for (auto [window, start] : enumerate(windows.starts)) {
      Value* const address = builder_.CreateConstGEP1_64(element_, first, start);
      if (streams)
        streamed_.push_back({values[window], address});
      else if (Value* mask = window_mask(windows, window); mask && may_write_back(windows))
        blend_into(address, values[window], mask);
      else if (mask)
        tag(builder_.CreateMaskedStore(values[window], address, Align(1), mask));
      else
        store(values[window], address);
    }
    return {};
  }

  /// One thread owns the arena, and has a margin around what is in it.
  bool may_write_back(const Windows& windows) const {
    const auto reach =
        (windows.starts.back() - windows.starts.front() + windows.length) * element_bytes_;
    return !lanes_.options().profile.native_masks && std::cmp_less(reach, arena_margin) &&
           is_contained({local_space, private_space},
                        pointer_->getType()->getPointerAddressSpace());
  }

  /// Without masks of their own, processors take ten times as long for a masked store. What is
  /// written back may belong to any object, so these accesses get no alias scopes.
  void blend_into(Value* address, Value* value, Value* mask) {
    if (Value* running = mask_ ? lanes_.part_is_running(&access_) : nullptr)
      address = builder_.CreateSelect(running, address, harmless_address());
    Value* const old =
        builder_.CreateFreeze(builder_.CreateAlignedLoad(value->getType(), address, Align(1)));
    builder_.CreateAlignedStore(builder_.CreateSelect(mask, value, old), address, Align(1));
  }

  bool may_stream(const Windows& windows) const {
    const unsigned alignment = lanes_.options().profile.register_bytes;
    const std::optional<uint64_t> buffer = buffer_of(pointer_);
    return !lanes_.mask() && lanes_.shape(pointer_).is_exact() && buffer &&
           lanes_.options().outputs.contains(*buffer) && !is_contained(windows.owners, -1) &&
           windows.length * element_bytes_ % alignment == 0 &&
           all_of(windows.starts,
                  [&](int64_t start) { return start * element_bytes_ % alignment == 0; });
  }

  /// Whether the windows hold just the lanes' records, in order, and `transpose` applies.
  bool is_dense(const Windows& windows) const {
    return components_ > 1 && isPowerOf2_32(components_) && windows.length == width_ &&
           windows.starts.size() == components_ &&
           equal(windows.owners, createInterleaveMask(width_, components_));
  }

  Value* concatenate(ArrayRef<Value*> vectors) {
    return vectors.size() == 1 ? vectors[0] : concatenateVectors(builder_, vectors);
  }

  /// `seldom` asks for short code rather than fast code.
  Values move_scattered(const Addresses& addresses, bool seldom) {
    pack(4);
    const CpuProfile::Support kind =
        is_store_ ? lanes_.options().profile.scatter : lanes_.options().profile.gather;
    const bool is_irregular = !lanes_.shape(pointer_).is_exact();
    if (kind != CpuProfile::Support::none && element_bytes_ >= 4 && components_ == 1 &&
        (seldom || mask_ || (is_irregular && kind == CpuProfile::Support::fast))) {
      if (is_store_)
        tag(builder_.CreateMaskedScatter(data_[0], addresses.all(), Align(1), mask_));
      Type* const type = lanes_.vector_type(element_);
      return is_store_ ? Values{}
                       : unpack({pin(builder_.CreateMaskedGather(type, addresses.all(),
                                                                 Align(element_bytes_), mask_,
                                                                 Constant::getNullValue(type)))});
    }

    Value* const safe =
        mask_ ? builder_.CreateSelect(mask_, addresses.all(),
                                      builder_.CreateVectorSplat(width_, harmless_address()))
              : nullptr;
    const auto address_of = [&](unsigned lane) {
      return safe ? builder_.CreateExtractElement(safe, lane)
                  : addresses.in_lane(builder_.getInt32(lane));
    };
    return is_store_ ? store_lanes(address_of) : unpack(load_lanes(address_of));
  }

  Values load_lanes(function_ref<Value*(unsigned)> address_of) {
    if (components_ == 1) {
      Value* vector = PoisonValue::get(lanes_.vector_type(element_));
      for (unsigned lane = 0; lane < width_; ++lane)
        vector = builder_.CreateInsertElement(vector, load(element_, address_of(lane)), lane);
      return {vector};
    }
    const unsigned padded = PowerOf2Ceil(components_);
    SmallVector<Value*> records;
    for (unsigned lane = 0; lane < width_; ++lane)
      records.push_back(builder_.CreateShuffleVector(
          load(FixedVectorType::get(element_, components_), address_of(lane)),
          createSequentialMask(0, components_, padded - components_)));
    Value* const whole = concatenate(records);
    Values vectors =
        transpose(builder_,
                  map_to_vector<1>(seq(padded),
                                   [&](unsigned i) {
                                     return builder_.CreateShuffleVector(
                                         whole, createSequentialMask(i * width_, width_, 0));
                                   }),
                  Order::components);
    vectors.resize(components_);
    return vectors;
  }

  Values store_lanes(function_ref<Value*(unsigned)> address_of) {
    Value* const whole = isPowerOf2_32(components_)
                             ? concatenate(transpose(builder_, data_, Order::records))
                             : builder_.CreateShuffleVector(
                                   concatenate(data_), createInterleaveMask(width_, components_));
    for (unsigned lane = 0; lane < width_; ++lane)
      store(components_ == 1 ? builder_.CreateExtractElement(whole, lane)
                             : builder_.CreateShuffleVector(
                                   whole, createSequentialMask(lane * components_, components_, 0)),
            address_of(lane));
    return {};
  }

  Lanes& lanes_;
  SmallVectorImpl<Streamed>& streamed_;
  IRBuilder<>& builder_;
  Instruction& access_;
  Value* pointer_;
  Type* type_;
  Type* element_;
  unsigned components_;
  unsigned element_bytes_;
  bool is_store_;
  unsigned width_;
  Value* mask_ = nullptr;
  Values data_;
};

/// Whether the stores fill whole cache lines, in a launch that is too large for the caches. Where a
/// line gets both kinds of store, each takes a trip to memory.
Value* may_pass_caches(IRBuilder<>& builder, ArrayRef<Streamed> streamed) {
  const int64_t bytes = streamed[0].value->getType()->getPrimitiveSizeInBits() / 8;
  const size_t in_line = divideCeil(cache_line_bytes, bytes);
  if (streamed.size() % in_line != 0)
    return builder.getFalse();
  const auto number = [&](size_t index) {
    return builder.CreatePtrToInt(streamed[index].address, builder.getInt64Ty());
  };
  Value* const launch = parameter(*builder.GetInsertBlock()->getParent(), Parameter::launch);
  Value* obstacles =
      builder.CreateXor(load_word(builder, launch, offsetof(CpuLaunch, streaming)), 1);
  for (const size_t index : seq(streamed.size()))
    obstacles = builder.CreateOr(
        obstacles,
        index % in_line == 0
            ? builder.CreateAnd(number(index), cache_line_bytes - 1)
            : builder.CreateXor(builder.CreateSub(number(index), number(index - 1)), bytes));
  return builder.CreateIsNull(obstacles);
}

/// One test serves all parts. With one each, LLVM would move a part's work down to its own store,
/// and the parts would no longer overlap.
void store_streams(Lanes& lanes, const Instruction& access, ArrayRef<Streamed> streamed) {
  IRBuilder<>& builder = lanes.builder();
  const unsigned alignment = lanes.options().profile.register_bytes;
  const auto store_all = [&](bool past_caches) {
    for (const auto& [value, address] : streamed) {
      StoreInst* const store =
          builder.CreateAlignedStore(value, address, Align(past_caches ? alignment : 1));
      store->setAAMetadata(access.getAAMetadata());
      if (past_caches)
        store->setMetadata(
            LLVMContext::MD_nontemporal,
            MDNode::get(access.getContext(), ConstantAsMetadata::get(builder.getInt32(1))));
      else
        lanes.prefetcher().follow(access, address, alignment);
    }
    return Values{};
  };
  emit_choice(
      builder, may_pass_caches(builder, streamed), [&] { return store_all(true); },
      [&] { return store_all(false); });
}

} // namespace

bool widen_access(Lanes& lanes, Instruction& access) {
  if (access.isAtomic() || access.isVolatile())
    return false;
  const DataLayout& layout = access.getDataLayout();
  Type* const element = getLoadStoreType(&access)->getScalarType();
  const bool is_plain = !element->isAggregateType() && layout.getTypeSizeInBits(element) <= 64 &&
                        layout.getTypeSizeInBits(element) == layout.getTypeAllocSizeInBits(element);
  if (!is_plain && !lanes.shape(getLoadStorePointerOperand(&access)).is_uniform())
    return false;
  SmallVector<Streamed> streamed;
  for (const Part& part : lanes.parts(&access)) {
    lanes.select(*access.getParent(), part);
    Access(lanes, access, streamed).emit();
  }
  if (!streamed.empty())
    store_streams(lanes, access, streamed);
  return true;
}

} // namespace weft::compiler::cpu
