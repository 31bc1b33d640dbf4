kernel void great_circle(global float* out, global const float2* places, float north, float east) {
  const float2 place = places[get_global_id(0)];
  const float a = sin((place.x - north) / 2), b = sin((place.y - east) / 2);
  out[get_global_id(0)] = 2 * asin(sqrt(a * a + cos(place.x) * cos(north) * b * b));
}

kernel void activation(global float* out, global const float* in) {
  const float x = in[get_global_id(0)] * 8 - 4;
  out[get_global_id(0)] = tanh(x) + log1p(exp(x)) + erf(x);
}

kernel void pendulum(global float* out, global const float* start, int steps) {
  double angle = start[get_global_id(0)], speed = 0;
  for (int i = 0; i < steps; ++i) {
    speed -= 0.01 * sin(angle);
    angle += 0.01 * speed;
  }
  out[get_global_id(0)] = fabs(angle);
}

kernel void plain_product(global float* c, global const float* a, global const float* b, int n) {
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

kernel void row_first_product(global float* c, global const float* a, global const float* b,
                              int n) {
  const int row = get_global_id(0), column = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
