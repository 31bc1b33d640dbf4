// Instructions on 16 bits that NVIDIA's assembler would get wrong.
kernel void shorts(global long* out, global short* in) {
  const short negated = -in[0], absolute = abs(in[1]);
  out[0] = negated >> in[2];
  out[1] = absolute;
  in[3] = sub_sat((ushort)in[4], (ushort)in[5]); // The code generator makes a `max` of it.
}
