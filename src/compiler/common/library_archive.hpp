// A library of built-ins, cut at build time into small modules so that a kernel parses only what it
// calls. The bytes are a count, that many entries sorted by symbol, then the symbols and modules.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <optional>

namespace weft::compiler {

class LibraryArchive {
public:
  using Word = llvm::support::ulittle32_t;

  struct Span {
    Word offset; ///< From the end of the entries
    Word size;
  };

  struct Entry {
    Span symbol;
    Span module;
    Word group_use; ///< The GroupUse of all overloads of its name, with all that they call
  };

  explicit LibraryArchive(const char* bytes)
      : begin_(reinterpret_cast<const Entry*>(bytes + sizeof(Word))),
        end_(begin_ + *reinterpret_cast<const Word*>(bytes)) {}

  /// The bitcode of the module that defines `symbol`.
  std::optional<llvm::StringRef> find(llvm::StringRef symbol) const {
    const Entry* const entry = first_from(symbol);
    if (entry == end_ || text(entry->symbol) != symbol)
      return std::nullopt;
    return text(entry->module);
  }

  /// For the start of a symbol that ends with its function's name; none if there is no such one.
  unsigned group_use(llvm::StringRef start) const {
    const Entry* const entry = first_from(start);
    return entry != end_ && text(entry->symbol).starts_with(start) ? unsigned{entry->group_use} : 0;
  }

private:
  const Entry* first_from(llvm::StringRef symbol) const {
    return std::partition_point(begin_, end_,
                                [&](const Entry& e) { return text(e.symbol) < symbol; });
  }

  llvm::StringRef text(const Span& span) const {
    return {reinterpret_cast<const char*>(end_) + span.offset, span.size};
  }

  const Entry* begin_;
  const Entry* end_;
};

} // namespace weft::compiler
