kernel void julia(global float* out, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  float2 z = (float2)(x, y) * (3.0f / side) - 1.5f;
  int round = 0;
  for (; round < 200; ++round) {
    if (dot(z, z) > 4)
      break;
    z = (float2)(z.x * z.x - z.y * z.y - 0.4f, 2 * z.x * z.y + 0.55f);
  }
  out[y * side + x] = round;
}

float distance_to_scene(float3 point) {
  const float3 cell = point - 4 * floor(point * 0.25f) - 2;
  return fmin(length(cell) - 0.8f, point.y + 3);
}

kernel void ray_march(global float* depth, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float3 ray = normalize((float3)(x - side / 2, y - side / 2, side));
  float travelled = 0;
  for (int step = 0; step < 64 && travelled < 40; ++step) {
    const float clearance = distance_to_scene(ray * travelled);
    if (clearance < 0.002f)
      break;
    travelled += clearance;
  }
  depth[y * side + x] = travelled;
}

kernel void trial_division(global uint* factors) {
  const uint number = 2 * get_global_id(0) + 100001;
  uint factor = 3;
  while (factor * factor <= number && number % factor != 0)
    factor += 2;
  factors[get_global_id(0)] = factor;
}
