#pragma once

#include "devices/cpu/job.hpp"

namespace weft::cpu {

/// Work on a box of bytes. Its units are pieces of rows.
class RowJob : public Job {
protected:
  RowJob(Task& task, const Size3& extent, uint64_t cache_size);

  /// `position` is in bytes, rows and slices.
  virtual void run_piece(const Size3& position, uint64_t bytes) const = 0;
  /// Whether the box is too large for the caches.
  bool streaming() const { return streaming_; }

private:
  void run(uint64_t begin, uint64_t end, Arena& arena) final;

  Size3 extent_;
  uint64_t pieces_per_row_;
  bool streaming_;
};

class CopyJob final : public RowJob {
public:
  CopyJob(Task& task, const Copy& copy, uint64_t cache_size)
      : RowJob(task, copy.extent, cache_size), copy_(copy) {}

private:
  void run_piece(const Size3& position, uint64_t bytes) const override;

  const Copy& copy_;
};

class FillJob final : public RowJob {
public:
  FillJob(Task& task, const Fill& fill, uint64_t cache_size)
      : RowJob(task, fill.extent, cache_size), fill_(fill) {}

private:
  void run_piece(const Size3& position, uint64_t bytes) const override;

  const Fill& fill_;
};

} // namespace weft::cpu
