// Kernels without ceremony, on any OpenCL platform. Streams are in <weft/stream.hpp>.
#pragma once

#include <weft/device.hpp>
#include <weft/error.hpp>
#include <weft/future.hpp>
#include <weft/kernel.hpp>
#include <weft/sequence.hpp>
#include <weft/types.hpp>
#include <weft/vector.hpp>
