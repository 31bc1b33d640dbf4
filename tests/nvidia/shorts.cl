// Negations that NVIDIA's assembler would get wrong for -32768.
kernel void shorts(global long* out, global short* in) {
  const short negated = -in[0], absolute = abs(in[1]);
  out[0] = negated >> in[2];
  out[1] = absolute;
}

kernel void least(global short* p) {
  p[0] = min(p[1], p[2]);
}
