(* Every kind of object and argument gives the right result. *)
MODULE Results;
IMPORT CL := OpenCL, B := ClBuffers, ClDevices, ClEvents, ClHost, I := ClImages, K := ClKernels,
  ClTexts, Expect;

TYPE Body = RECORD mass: REAL; number: CL.Int END;

VAR device: ClDevices.Device;

PROCEDURE Integers;
  VAR kernel: K.Kernel; out: B.Buffer; got: ARRAY 8 OF HUGEINT; digits: ClTexts.Text;
BEGIN
  kernel := Expect.Kernel("integers"); out := B.New(device, "long", 8);
  kernel.SetBuffer("out", out);
  kernel.SetInt("c", -128); kernel.SetInt("uc", 255);
  kernel.SetInt("s", -32768); kernel.SetInt("us", 65535);
  kernel.SetInt("i", -2147483648); kernel.SetInt("ui", 4294967295);
  kernel.SetInt("l", -5000000000); kernel.SetInt("ul", MAX(HUGEINT));
  kernel.Run(1); out.Read(got);
  Expect.That((got[0] = -128) & (got[1] = 255) & (got[2] = -32768) & (got[3] = 65535)
    & (got[4] = -2147483648) & (got[5] = 4294967295) & (got[6] = -5000000000)
    & (got[7] = MAX(HUGEINT)), "integers reach the ends of their types");
  digits := ClTexts.Int(-got[7] - 1);
  Expect.That(digits^ = "-9223372036854775808", "the least number is spelt")
END Integers;

PROCEDURE Reals;
  VAR kernel: K.Kernel; out: B.Buffer; got: ARRAY 5 OF LONGREAL; v: ARRAY 4 OF REAL; body: Body;
BEGIN
  v[0] := 1; v[1] := 2; v[2] := 3; v[3] := 4; body.mass := 0.5; body.number := 7;
  kernel := Expect.Kernel("reals"); out := B.New(device, "double", 5);
  kernel.SetBuffer("out", out); kernel.SetReal("f", 1.5); kernel.SetReal("d", 1.0D100);
  kernel.SetValue("v", v); kernel.SetValue("body", body); kernel.SetValue("mass", v[1]);
  kernel.Run(1); out.Read(got);
  Expect.That((got[0] = 1.5) & (got[1] = 1.0D100) & (got[2] = 4) & (got[3] = 7.5) & (got[4] = 2),
    "reals, vectors, structs and typedefs arrive");
  out := B.OfLongReals(device, got);
  Expect.That((out.element.name^ = "double") & (out.count = 5), "LONGREAL is double")
END Reals;

PROCEDURE TypedArrays;
  VAR kernel: K.Kernel; out: B.Buffer; sum: HUGEINT;
    c: ARRAY 2 OF CHAR; i: ARRAY 2 OF INTEGER; l: ARRAY 2 OF LONGINT;
BEGIN
  c[0] := 0X; c[1] := 0C8X; i[0] := 0; i[1] := -3000; l[0] := 0; l[1] := 100000;
  kernel := Expect.Kernel("widen"); out := B.New(device, "long", 1);
  kernel.SetBuffer("out", out); kernel.SetBuffer("c", B.OfChars(device, c));
  kernel.SetBuffer("i", B.OfIntegers(device, i)); kernel.SetBuffer("l", B.OfLongInts(device, l));
  ClHost.Collect; (* Only the kernel holds those three *)
  kernel.Run(1); out.Read(sum);
  Expect.That(sum = 97200, "arrays keep their types")
END TypedArrays;

PROCEDURE Records;
  VAR kernel: K.Kernel; buffer: B.Buffer; bodies: ARRAY 3 OF Body; i: INTEGER;
BEGIN
  FOR i := 0 TO 2 DO bodies[i].mass := i; bodies[i].number := -i END;
  kernel := Expect.Kernel("weigh"); buffer := B.OfRecords(device, bodies);
  kernel.SetBuffer("bodies", buffer); kernel.Run(3); buffer.Read(bodies);
  Expect.That((bodies[2].mass = 4) & (bodies[2].number = -2), "records are structs")
END Records;

PROCEDURE Ranges;
  VAR kernel: K.Kernel; out: B.Buffer; cube: POINTER TO ARRAY OF ARRAY OF ARRAY OF CL.Int;
BEGIN
  NEW(cube, 2, 3, 4);
  kernel := Expect.Kernel("number"); out := B.Of(device, "int", cube^);
  kernel.SetBuffer("out", out);
  kernel.Run2D(4, 3); out.Read(cube^);
  Expect.That((out.count = 24) & (cube[0, 2, 3] = 23) & (cube[1, 2, 3] = 0), "two dimensions");
  kernel.Run3D(4, 3, 2); out.Read(cube^);
  Expect.That(cube[1, 2, 3] = 123, "three dimensions")
END Ranges;

PROCEDURE Floats;
  VAR kernel: K.Kernel; buffer: B.Buffer; values: ARRAY 8 OF REAL; part: ARRAY 3 OF REAL;

  PROCEDURE Run(count: LONGINT; expected: ARRAY OF CHAR);
    VAR i: INTEGER;
  BEGIN
    FOR i := 0 TO 7 DO values[i] := i END;
    buffer.Write(values); kernel.SetBuffer("values", buffer); kernel.Run(count);
    buffer.Read(values);
    FOR i := 0 TO 7 DO Expect.That(values[i] = ORD(expected[i]) - ORD("0"), expected) END
  END Run;

BEGIN
  buffer := B.New(device, "float", 8);
  kernel := Expect.Kernel("swap_ends"); Run(2, "31207564");
  kernel := Expect.Kernel("pairs"); Run(8, "01010101");
  kernel := Expect.Kernel("reverse");
  kernel.SetLocal("tile", 4 * SIZE(REAL)); kernel.SetGroup(4, 1, 1); Run(8, "32107654");
  Run(0, "01234567");
  part[0] := -1; buffer.ReadPart(6, 2, part, 1); buffer.WritePart(1, 3, part, 0);
  buffer.ReadPart(8, 0, part, 3); buffer.Read(values);
  Expect.That((values[0] = 0) & (values[1] = -1) & (values[2] = 6) & (values[3] = 7)
    & (values[4] = 4), "parts go where they are sent")
END Floats;

PROCEDURE Images;
  VAR kernel: K.Kernel; from, to: I.Image; buffer: B.Buffer; x, y: INTEGER; value: REAL;
    grey: ARRAY 2, 3 OF CHAR; volume: POINTER TO ARRAY 2, 2, 3, 4 OF REAL;
BEGIN
  FOR y := 0 TO 1 DO FOR x := 0 TO 2 DO grey[y, x] := CHR(10 * y + x) END END;
  from := I.New(device, I.Grey8, 3, 2); to := I.New(device, I.Grey8, 3, 2); from.Write(grey);
  kernel := Expect.Kernel("shift"); kernel.SetImage("from", from); kernel.SetImage("to", to);
  kernel.SetSampler("sampler", I.NewSampler(device, FALSE, I.Edge, I.Nearest));
  kernel.Run2D(3, 2); to.Read(grey);
  Expect.That((ORD(grey[0, 0]) = 1) & (ORD(grey[1, 1]) = 12) & (ORD(grey[1, 2]) = 12),
    "an image moves left, and its edge repeats");
  NEW(volume); volume[1, 1, 2, 3] := 2.5;
  from := I.New3D(device, I.RgbaReal, 3, 2, 2); from.Write(volume^);
  kernel := Expect.Kernel("probe"); buffer := B.New(device, "float", 1);
  kernel.SetImage("volume", from); kernel.SetBuffer("values", buffer);
  kernel.Run(1); buffer.Read(value);
  Expect.That(value = 2.5, "a voxel is found")
END Images;

PROCEDURE Events;
  VAR kernel: K.Kernel; first: ClEvents.Event; seconds: LONGREAL;
BEGIN
  kernel := Expect.Kernel("nothing");
  kernel.Run(1000); first := kernel.event; kernel.Run(1000);
  kernel.event.Wait;
  Expect.That((first # kernel.event) & first.Done(), "launches end in order");
  seconds := first.Seconds();
  Expect.That((seconds > 0) & (seconds < 100), "a launch takes time");
  kernel.Run(1000); kernel.event.Release; device.Finish;
  kernel.Run(1000); REPEAT UNTIL kernel.event.Done()
END Events;

PROCEDURE Devices;
  VAR kernel: K.Kernel; buffer: B.Buffer; value: ARRAY 1 OF REAL;
BEGIN
  Expect.That((ClDevices.Count() = 1) & (ClDevices.Get(0) = device)
    & (ClDevices.OfKind(ClDevices.Cpu) = device) & (ClDevices.Named(device.platform^) = device)
    & (ClDevices.Named(device.name^) = device), "each way finds the same object");
  Expect.That(device.hasImages & device.hasDoubles & (device.largestGroup >= 64), "its features");
  device.Release; device.Release; device := ClDevices.Default();
  value[0] := 20; buffer := B.OfReals(device, value);
  kernel := K.Build(device, "kernel void k(global float* x) { *x += 1; }", "k");
  kernel.SetBuffer("x", buffer); kernel.Run(1); kernel.Run(1); buffer.Read(value);
  Expect.That(value[0] = 22, "a released device can be had again")
END Devices;

BEGIN
  device := Expect.device;
  Integers; Reals; TypedArrays; Records; Ranges; Floats; Images; Events; Devices
END Results.
