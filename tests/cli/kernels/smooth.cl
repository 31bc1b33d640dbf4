typedef struct { int count; float weight; } Sample;

int twice(int n) {
  int doubled = 2 * n;
  return doubled;
}

kernel void smooth(global int* a, global const int* input, global int* fresh, global int* part,
                   local int* scratch, int zero) {
  local int tile[32];
  int id = get_global_id(0);
  float4 vector = (float4)(id, 1, 2, 3);
  int history[3] = {id, id + 1, id + 2};
  Sample sample = {id, 0.5f};
  tile[get_local_id(0)] = input[id];
  barrier(CLK_LOCAL_MEM_FENCE);
  int mirrored = tile[31 - get_local_id(0)];
  int sum = mirrored + twice(id);
  a[id] = sum + history[zero] + vector.y + sample.count;
}
