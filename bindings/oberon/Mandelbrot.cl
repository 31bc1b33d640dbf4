// The set is black. A point outside it is coloured by how soon it escapes.
kernel void draw(write_only image2d_t picture, float left, float top, float step, int limit) {
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 c = (float2)(left + pixel.x * step, top - pixel.y * step), z = 0;
  int turns = 0;
  for (; turns < limit && dot(z, z) <= 4; ++turns)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  float3 colour = 0.55f + 0.45f * cos(0.9f * sqrt((float)turns) + (float3)(2.6f, 3.2f, 4.0f));
  write_imagef(picture, pixel, (float4)(turns < limit ? colour : 0, 1));
}
