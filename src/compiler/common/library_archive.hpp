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
  };

  explicit LibraryArchive(const char* bytes)
      : begin_(reinterpret_cast<const Entry*>(bytes + sizeof(Word))),
        end_(begin_ + *reinterpret_cast<const Word*>(bytes)) {}

  /// The bitcode of the module that defines `symbol`.
  std::optional<llvm::StringRef> find(llvm::StringRef symbol) const {
    const Entry* entry =
        std::partition_point(begin_, end_, [&](const Entry& e) { return text(e.symbol) < symbol; });
    if (entry == end_ || text(entry->symbol) != symbol)
      return std::nullopt;
    return text(entry->module);
  }

private:
  llvm::StringRef text(const Span& span) const {
    return {reinterpret_cast<const char*>(end_) + span.offset, span.size};
  }

  const Entry* begin_;
  const Entry* end_;
};

} // namespace weft::compiler
