(* Multiplies two matrices. The CPU computes half of the rows while a second device, of any
   platform, computes the rest. *)
MODULE MatrixProduct;
IMPORT ClBuffers, ClDevices, ClKernels, Out;

CONST N = 256;

TYPE
  Matrix = ARRAY N, N OF REAL;
  Share = RECORD
    firstRow, rows: LONGINT; multiply: ClKernels.Kernel; result: ClBuffers.Buffer
  END;

VAR a, b, product: Matrix; cpu, second: ClDevices.Device; upper, lower: Share;

(* Small whole numbers, so that every sum is exact. *)
PROCEDURE Fill;
  VAR i, j: LONGINT;
BEGIN
  FOR i := 0 TO N - 1 DO
    FOR j := 0 TO N - 1 DO a[i, j] := (i + 2 * j) MOD 7; b[i, j] := (3 * i + j) MOD 11 END
  END
END Fill;

(* A GPU if there is one, or else any other device, or else the CPU again. *)
PROCEDURE Partner(cpu: ClDevices.Device): ClDevices.Device;
  VAR device: ClDevices.Device; i: INTEGER;
BEGIN
  IF ClDevices.Default() # cpu THEN RETURN ClDevices.Default() END;
  FOR i := 0 TO ClDevices.Count() - 1 DO
    device := ClDevices.Get(i);
    IF (device # cpu) & device.available THEN RETURN device END
  END;
  Out.String("There is no second device, so the CPU computes both halves."); Out.Ln;
  RETURN cpu
END Partner;

PROCEDURE Start(VAR share: Share; device: ClDevices.Device; firstRow, rows: LONGINT);
  VAR left: ClBuffers.Buffer;
BEGIN
  share.firstRow := firstRow; share.rows := rows;
  share.result := ClBuffers.New(device, "float", rows * N);
  left := ClBuffers.New(device, "float", rows * N);
  left.WritePart(0, rows * N, a, firstRow * N);
  share.multiply := ClKernels.Load(device, "MatrixProduct.cl", "multiply");
  share.multiply.SetBuffer("c", share.result);
  share.multiply.SetBuffer("a", left);
  share.multiply.SetBuffer("b", ClBuffers.Of(device, "float", b));
  share.multiply.SetInt("n", N);
  share.multiply.Run2D(N, rows)
END Start;

PROCEDURE Collect(VAR share: Share);
BEGIN
  share.result.ReadPart(0, share.rows * N, product, share.firstRow * N);
  Out.String("Rows "); Out.Int(share.firstRow, 0);
  Out.String(" to "); Out.Int(share.firstRow + share.rows - 1, 0);
  Out.String(" took "); Out.Int(ENTIER(share.multiply.event.Seconds() * 1.0D6), 0);
  Out.String(" us on "); Out.String(share.multiply.device.name^); Out.Ln
END Collect;

PROCEDURE Verify;
  VAR i, j, k: LONGINT; sum: REAL;
BEGIN
  FOR i := 0 TO N - 1 DO
    FOR j := 0 TO N - 1 DO
      sum := 0;
      FOR k := 0 TO N - 1 DO sum := sum + a[i, k] * b[k, j] END;
      ASSERT(product[i, j] = sum)
    END
  END;
  Out.String("The product is right."); Out.Ln
END Verify;

BEGIN
  Fill;
  cpu := ClDevices.OfKind(ClDevices.Cpu); second := Partner(cpu);
  Start(lower, second, N DIV 2, N - N DIV 2); Start(upper, cpu, 0, N DIV 2);
  Collect(upper); Collect(lower);
  Verify
END MatrixProduct.
