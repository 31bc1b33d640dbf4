#include "compiler/frontend/late_builtins.hpp"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <llvm/ADT/StringSwitch.h>

namespace weft::compiler {

using namespace llvm;

namespace {

using Declarations = SmallVector<clang::NamedDecl*, 0>;

struct Enumerator {
  StringRef type;
  StringRef name;
  int value;
};

constexpr Enumerator enumerators[] = {
    {"memory_order", "memory_order_relaxed", __ATOMIC_RELAXED},
    {"memory_order", "memory_order_acquire", __ATOMIC_ACQUIRE},
    {"memory_order", "memory_order_release", __ATOMIC_RELEASE},
    {"memory_order", "memory_order_acq_rel", __ATOMIC_ACQ_REL},
    {"memory_order", "memory_order_seq_cst", __ATOMIC_SEQ_CST},
    {"memory_scope", "memory_scope_work_item", __OPENCL_MEMORY_SCOPE_WORK_ITEM},
    {"memory_scope", "memory_scope_sub_group", __OPENCL_MEMORY_SCOPE_SUB_GROUP},
    {"memory_scope", "memory_scope_work_group", __OPENCL_MEMORY_SCOPE_WORK_GROUP},
    {"memory_scope", "memory_scope_device", __OPENCL_MEMORY_SCOPE_DEVICE},
    {"memory_scope", "memory_scope_all_devices", __OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES},
    {"memory_scope", "memory_scope_all_svm_devices", __OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES},
};

/// While it lasts, Clang's table answers as for OpenCL C 3.0 with all forms of atomic operation.
class AsVersion3 {
public:
  explicit AsVersion3(clang::Sema& sema)
      : language_(const_cast<clang::LangOptions&>(sema.getLangOpts())),
        version_(language_.OpenCLVersion) {
    language_.OpenCLVersion = 300;
    for (const char* name : {"__opencl_c_atomic_order_seq_cst", "__opencl_c_atomic_scope_device"})
      if (!sema.PP.isMacroDefined(name))
        features_.emplace_back(sema.PP.getIdentifierInfo(name))->setHasMacroDefinition(true);
  }
  AsVersion3(const AsVersion3&) = delete;
  ~AsVersion3() {
    language_.OpenCLVersion = version_;
    for (clang::IdentifierInfo* feature : features_)
      feature->setHasMacroDefinition(false);
  }

private:
  clang::LangOptions& language_;
  unsigned version_;
  SmallVector<clang::IdentifierInfo*, 2> features_;
};

class BuiltinsOnUse final : public clang::ExternalSemaSource {
public:
  explicit BuiltinsOnUse(clang::Sema& sema)
      : sema_(sema), context_(sema.Context),
        language_(const_cast<clang::LangOptions&>(sema.getLangOpts())) {
    language_.DeclareOpenCLBuiltins = false;
  }

  bool LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) override {
    const clang::IdentifierInfo* identifier = result.getLookupName().getAsIdentifierInfo();
    if (!identifier || result.isForRedeclaration())
      return false;
    if (result.getLookupKind() == clang::Sema::LookupTagName) {
      if (clang::EnumDecl* type = enumeration(identifier->getName()))
        result.addDecl(type);
    } else if (result.getLookupKind() == clang::Sema::LookupOrdinaryName) {
      if (!known_.contains(identifier)) {
        Declarations found = declare(result);
        known_[identifier] = std::move(found);
      }
      for (clang::NamedDecl* declaration : known_[identifier])
        result.addDecl(declaration);
    }
    result.resolveKind();
    return !result.empty();
  }

private:
  Declarations declare(const clang::LookupResult& wanted) {
    const StringRef name = wanted.getLookupName().getAsIdentifierInfo()->getName();
    if (const clang::QualType type = type_named(name); !type.isNull())
      return {context_.buildImplicitTypedef(type, name)};
    for (const Enumerator& row : enumerators)
      if (row.name == name)
        return {enumeration(row.type)->lookup(wanted.getLookupName()).front()};

    std::optional<AsVersion3> later;
    if (name.contains("sub_group") || name.starts_with("atomic_"))
      later.emplace(sema_);
    clang::LookupResult overloads(clang::LookupResult::Temporary, wanted);
    language_.DeclareOpenCLBuiltins = true;
    sema_.LookupBuiltin(overloads);
    language_.DeclareOpenCLBuiltins = false;
    return {overloads.begin(), overloads.end()};
  }

  clang::QualType type_named(StringRef name) {
    if (const clang::EnumDecl* type = enumeration(name))
      return context_.getCanonicalTagType(type);
    const auto value =
        StringSwitch<clang::QualType>(name)
            .Cases({"atomic_int", "atomic_flag"}, context_.IntTy)
            .Case("atomic_uint", context_.UnsignedIntTy)
            .Cases({"atomic_long", "atomic_intptr_t", "atomic_ptrdiff_t"}, context_.LongTy)
            .Cases({"atomic_ulong", "atomic_uintptr_t", "atomic_size_t"}, context_.UnsignedLongTy)
            .Case("atomic_half", context_.HalfTy)
            .Case("atomic_float", context_.FloatTy)
            .Case("atomic_double", context_.DoubleTy)
            .Default({});
    return value.isNull() ? value : context_.getAtomicType(value);
  }

  /// Null unless `name` is the type of some of `enumerators`.
  clang::EnumDecl* enumeration(StringRef name) {
    if (!is_contained({"memory_order", "memory_scope"}, name))
      return nullptr;
    clang::EnumDecl*& type = enumerations_[name];
    if (type)
      return type;
    type = clang::EnumDecl::Create(context_, context_.getTranslationUnitDecl(), {}, {},
                                   &context_.Idents.get(name), nullptr, false, false, false);
    type->startDefinition();
    for (const Enumerator& row : enumerators)
      if (row.type == name)
        type->addDecl(clang::EnumConstantDecl::Create(
            context_, type, {}, &context_.Idents.get(row.name), context_.IntTy, nullptr,
            APSInt(APInt(32, row.value), false)));
    constexpr unsigned value_bits = 3;
    type->completeDefinition(context_.UnsignedIntTy, context_.UnsignedIntTy, value_bits, 0);
    return type;
  }

  clang::Sema& sema_;
  clang::ASTContext& context_;
  clang::LangOptions& language_;
  DenseMap<const clang::IdentifierInfo*, Declarations> known_;
  StringMap<clang::EnumDecl*> enumerations_;
};

} // namespace

void declare_builtins_on_use(clang::Sema& sema) {
  sema.addExternalSource(makeIntrusiveRefCnt<BuiltinsOnUse>(sema));
}

} // namespace weft::compiler
