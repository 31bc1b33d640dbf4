(* Adds two vectors on the default device. *)
MODULE VectorSum;
IMPORT ClBuffers, ClDevices, ClKernels, Out;

CONST Count = 1000;

VAR a, b, sums: ARRAY Count OF REAL; i: INTEGER;
  device: ClDevices.Device; add: ClKernels.Kernel; sum: ClBuffers.Buffer;

BEGIN
  FOR i := 0 TO Count - 1 DO a[i] := i; b[i] := 2 * i END;
  device := ClDevices.Default();
  sum := ClBuffers.New(device, "float", Count);
  add := ClKernels.Load(device, "VectorSum.cl", "add");
  add.SetBuffer("sum", sum);
  add.SetBuffer("a", ClBuffers.OfReals(device, a));
  add.SetBuffer("b", ClBuffers.OfReals(device, b));
  add.Run(Count);
  sum.Read(sums);
  FOR i := 0 TO Count - 1 DO ASSERT(sums[i] = a[i] + b[i]) END;
  Out.String(device.platform^); Out.String(" added "); Out.Int(Count, 0);
  Out.String(" numbers; the last sum is "); Out.Int(ENTIER(sums[Count - 1]), 0); Out.Ln
END VectorSum.
