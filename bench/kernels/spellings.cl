// Ways of writing a kernel that a vectoriser does not expect.

int clamped(int i, int size) {
  return clamp(i, 0, size - 1);
}

int reflected(int i, int size) {
  return i < 0 ? -1 - i : i >= size ? 2 * size - 1 - i : i;
}

#define SMOOTH(inside)                                                                             \
  float sum = 0;                                                                                   \
  for (int dy = -1; dy <= 1; ++dy)                                                                 \
    for (int dx = -2; dx <= 2; ++dx)                                                               \
      sum += in[inside(y + dy, side) * side + inside(x + dx, side)] * (6 - dx * dx - dy * dy);     \
  out[y * side + x] = sum;

kernel void smooth_clamped(global float* out, global const float* in, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  SMOOTH(clamped)
}

kernel void smooth_reflected(global float* out, global const float* in, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  SMOOTH(reflected)
}

kernel void smooth_row_first(global float* out, global const float* in, int side) {
  const int y = get_global_id(0), x = get_global_id(1);
  SMOOTH(clamped)
}

kernel void smooth_flat(global float* out, global const float* in, int side) {
  const int y = get_global_id(0) / side, x = get_global_id(0) - y * side;
  SMOOTH(clamped)
}

// Each work-item has 8 by 8 results, as on a GPU with many registers.
kernel void blocked_product(global float4* c, global const float* a, global const float4* b, int n) {
  const int x = get_global_id(0), y = get_global_id(1) * 8, quads = n / 4;
  float4 sums[8][2] = {{0}};
  for (int k = 0; k < n; ++k) {
    const float4 left = b[k * quads + x], right = b[k * quads + quads / 2 + x];
    for (int i = 0; i < 8; ++i) {
      sums[i][0] += a[(y + i) * n + k] * left;
      sums[i][1] += a[(y + i) * n + k] * right;
    }
  }
  for (int i = 0; i < 8; ++i) {
    c[(y + i) * quads + x] = sums[i][0];
    c[(y + i) * quads + quads / 2 + x] = sums[i][1];
  }
}

kernel void float8_series(global float8* out, global const float8* in, int terms) {
  const float8 x = 0.9f + in[get_global_id(0)] / 10;
  float8 sum = 0, power = 1;
  for (int i = 1; i <= terms; ++i) {
    power *= x;
    sum += power * (1.0f / i);
  }
  out[get_global_id(0)] = sum;
}

typedef struct {
  float x, y, heading, speed, fuel;
} Rover;

kernel void records(global Rover* out, global const Rover* in, float dt) {
  Rover rover = in[get_global_id(0)];
  if (rover.fuel > 0.1f) {
    rover.x += rover.speed * dt * (1 - rover.heading * rover.heading / 2);
    rover.y += rover.speed * dt * rover.heading;
    rover.fuel -= rover.speed * dt;
  }
  out[get_global_id(0)] = rover;
}

void diffuse(float* next, const float* now, int length) {
  for (int i = 0; i < length; ++i)
    next[i] = (now[max(i - 1, 0)] + 2 * now[i] + now[min(i + 1, length - 1)]) / 4;
}

kernel void swapped_arrays(global float* out, global const float* in, int length, int steps) {
  float first[128], second[128];
  float *now = first, *next = second;
  for (int i = 0; i < length; ++i)
    now[i] = in[get_global_id(0) + i];
  for (int step = 0; step < steps; ++step) {
    diffuse(next, now, length);
    float* const old = now;
    now = next;
    next = old;
  }
  out[get_global_id(0)] = now[length / 3];
}

kernel void own_row(global float* out, global const float* in, int length) {
  global const float* const row = in + get_global_id(0) * length;
  float largest = -INFINITY, total = 0;
  for (int i = 0; i < length; ++i)
    largest = fmax(largest, row[i]);
  for (int i = 0; i < length; ++i)
    total += exp(row[i] - largest);
  for (int i = 0; i < length; ++i)
    out[get_global_id(0) * length + i] = exp(row[i] - largest) / total;
}

kernel void groups_of_one(global float* out, global const float* in) {
  const size_t i = get_group_id(0);
  out[i] = sqrt(in[i]) * log(in[i] + 1);
}

kernel void lone_workers(global float* out, global const float* in, int n) {
  local float window[16];
  for (int i = 0; i < 16; ++i)
    window[i] = in[get_group_id(0) + i];
  float best = 0;
  for (int round = 0; round < n; ++round)
    for (int i = 0; i < 16; ++i)
      best = fmax(best * 0.99f, window[(i + round) % 16] * window[i]);
  out[get_group_id(0)] = best;
}

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void special_functions(global float* out, global const float* in) {
  const double x = in[get_global_id(0)] + 0.5;
  out[get_global_id(0)] =
      cbrt(x) + erfc(x) + asin(x / 2) + lgamma(x + 2) + pow(x, 1.7) + log1p(x) + tanh(x) + sin(9 * x);
}

kernel void long_indices(global uint* out, global const float* in, int count) {
  const size_t id = get_global_id(0);
  size_t best = 0;
  for (size_t i = 1; i < count; ++i)
    if (fabs(in[id + i] - in[id]) < fabs(in[id + best + (best == 0)] - in[id]))
      best = i;
  out[id] = best;
}

kernel void volume_laplacian(global float* out, global const float* in, int side) {
  const int i = get_global_id(0), x = i % side, y = i / side % side, z = i / (side * side);
  const bool inside = x > 0 && y > 0 && z > 0 && x < side - 1 && y < side - 1 && z < side - 1;
  out[i] = inside ? in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - side * side] +
                        in[i + side * side] - 6 * in[i]
                  : 0;
}

kernel void channels(global uchar* out, global const uchar* in, int width) {
  const int i = get_global_id(0), channel = i % 3, pixel = i / 3;
  out[i] = (in[pixel * 3 + (channel + 1) % 3] + in[(pixel + width) * 3 + channel]) / 2;
}
