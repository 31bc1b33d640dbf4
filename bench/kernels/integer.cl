kernel void dartboard(global uint* hits, int throws) {
  uint state = get_global_id(0) * 2654435761u + 1, count = 0;
  for (int i = 0; i < throws; ++i) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    const uint x = state >> 17, y = state & 0x7fff;
    count += x * x + y * y < 1u << 30;
  }
  hits[get_global_id(0)] = count;
}

#define MIX(a, b, c, d)                                                                            \
  s[a] += s[b], s[d] = rotate(s[d] ^ s[a], 16u), s[c] += s[d], s[b] = rotate(s[b] ^ s[c], 12u),    \
      s[a] += s[b], s[d] = rotate(s[d] ^ s[a], 8u), s[c] += s[d], s[b] = rotate(s[b] ^ s[c], 7u)

kernel void stream_cipher(global uint* out, global const uint* key) {
  uint s[16];
  for (int i = 0; i < 16; ++i)
    s[i] = key[i];
  s[12] = get_global_id(0);
  for (int round = 0; round < 10; ++round) {
    MIX(0, 4, 8, 12), MIX(1, 5, 9, 13), MIX(2, 6, 10, 14), MIX(3, 7, 11, 15);
    MIX(0, 5, 10, 15), MIX(1, 6, 11, 12), MIX(2, 7, 8, 13), MIX(3, 4, 9, 14);
  }
  for (int i = 0; i < 16; ++i)
    out[get_global_id(0) * 16 + i] = s[i] + key[i];
}

kernel void table_checksum(global uint* out, global const uchar* text, constant uint* table,
                           int length) {
  uint sum = ~0u;
  for (int i = 0; i < length; ++i)
    sum = table[(sum ^ text[get_global_id(0) * length + i]) & 255] ^ sum >> 8;
  out[get_global_id(0)] = sum;
}
