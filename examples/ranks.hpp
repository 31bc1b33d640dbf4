#pragma once

#include "errors.hpp"

#include <weft/stream.hpp>

#include <mpi.h>

/// Runs example(rank, ranks). A failure on one rank ends them all, since the others would wait.
template <class Example>
int on_every_rank(const Example& example) {
  int rank = 0, ranks = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int status = reporting_errors([&] {
    std::fprintf(stderr, "Rank %d of %d uses %s\n", rank, ranks, weft::Device().name().c_str());
    example(rank, ranks);
  });
  if (status != 0)
    MPI_Abort(MPI_COMM_WORLD, status);
  return MPI_Finalize();
}
