// Streams: shaped, lazy arrays on a device, with C++ lambdas for kernels.
#pragma once

#include <weft/stream/control.hpp>
#include <weft/stream/math.hpp>
#include <weft/stream/random.hpp>
#include <weft/stream/reduce.hpp>
#include <weft/stream/scan.hpp>
#include <weft/stream/scatter.hpp>
#include <weft/stream/sort.hpp>
#include <weft/stream/split.hpp>
#include <weft/stream/structs.hpp>
#include <weft/stream/views.hpp>
#include <weft/weft.hpp>
