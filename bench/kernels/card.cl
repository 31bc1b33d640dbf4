kernel void byte_blur(global uchar* out, global const uchar* in, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  int sum = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx)
      sum += in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
  out[y * width + x] = sum / 25;
}

void order(uchar* low, uchar* high) {
  const uchar least = min(*low, *high);
  *high = max(*low, *high);
  *low = least;
}

kernel void byte_median(global uchar* out, global const uchar* in, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  uchar window[9];
  for (int i = 0; i < 9; ++i)
    window[i] = in[clamp(y + i / 3 - 1, 0, height - 1) * width + clamp(x + i % 3 - 1, 0, width - 1)];
  for (int i = 0; i < 5; ++i)
    for (int j = i + 1; j < 9; ++j)
      order(&window[i], &window[j]);
  out[y * width + x] = window[4];
}

kernel void byte_erosion(global uchar* out, global const uchar* in, int width, int height,
                         int radius) {
  const int x = get_global_id(0), y = get_global_id(1);
  uchar least = 255;
  for (int row = y - radius; row <= y + radius; ++row)
    for (int column = x - radius; column <= x + radius; ++column)
      if (row >= 0 && row < height && column >= 0 && column < width)
        least = min(least, in[row * width + column]);
  out[y * width + x] = least;
}

kernel void wide_polynomial(global float8* out, global const float8* in, constant float* terms,
                            int count) {
  const float8 x = in[get_global_id(0)];
  float8 sum = 0;
  for (int i = 0; i < count; ++i)
    sum = sum * x + terms[i];
  out[get_global_id(0)] = select(sum, sqrt(sum) / (1 + x), x > 0.5f);
}

kernel void wide_blend(global float* out, global const float* a, global const float* b) {
  const size_t i = get_global_id(0);
  const float8 x = vload8(i, a), y = vload8(i, b);
  vstore8(clamp(mix(x, y, 0.25f) * x + fmax(x, y), 0.0f, 1.5f), i, out);
}

float uniform(uint* state) {
  *state = *state * 747796405u + 2891336453u;
  const uint word = (*state >> ((*state >> 28) + 4) ^ *state) * 277803737u;
  return ((word >> 8) + 1) * 0x1p-24f;
}

kernel void random_walk(global float* out, float drift, int steps) {
  uint state = get_global_id(0) * 2654435761u;
  float price = 1;
  for (int step = 0; step < steps; ++step) {
    const float radius = sqrt(-2 * log(uniform(&state)));
    price *= exp(drift + 0.01f * radius * cos(2 * M_PI_F * uniform(&state)));
  }
  out[get_global_id(0)] = price;
}

kernel void row_softmax(global float* out, global const float* in, int columns) {
  const int first = get_global_id(0) * columns;
  float most = -INFINITY, sum = 0;
  for (int i = 0; i < columns; ++i)
    most = fmax(most, in[first + i]);
  for (int i = 0; i < columns; ++i) {
    out[first + i] = exp(in[first + i] - most);
    sum += out[first + i];
  }
  for (int i = 0; i < columns; ++i)
    out[first + i] /= sum;
}

kernel void own_stretch(global float* out, global const float* in, uint length) {
  const uint first = get_global_id(0) * length;
  for (uint i = 0; i < length; ++i)
    out[first + i] = in[first + i] * in[first + i] + 1;
}

kernel void most_frequent(global uint* out, global const uchar* text, int length) {
  uint counts[32] = {0}, most = 0;
  for (int i = 0; i < length; ++i)
    most = max(most, ++counts[text[i * get_global_size(0) + get_global_id(0)] & 31]);
  out[get_global_id(0)] = most;
}
