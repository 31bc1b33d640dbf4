// Bytes on disk by key, shared between processes without any lock.
#pragma once

#include "support/bytes.hpp"

#include <filesystem>
#include <optional>

namespace weft {

/// It touches only files with names of its own, so the folder may hold others.
class Cache {
public:
  struct Usage {
    uint64_t entries = 0;
    uint64_t bytes = 0; ///< In whole blocks, as the bound counts them
  };

  Cache(std::filesystem::path folder, uint64_t size_bound)
      : folder_(std::move(folder)), size_bound_(size_bound) {}

  /// `key` is a digest(). None if the entry is missing, damaged or not the user's alone.
  std::optional<Bytes> find(const std::string& key) const;

  /// Makes room by removing the entries that were used longest ago. Throws std::system_error.
  void store(const std::string& key, std::string_view value) const;

  /// These throw std::system_error.
  Usage usage() const;
  void clear() const;

private:
  std::filesystem::path entry_path(const std::string& key) const;
  void count_and_trim(uint64_t new_blocks) const;

  std::filesystem::path folder_;
  uint64_t size_bound_;
};

} // namespace weft
