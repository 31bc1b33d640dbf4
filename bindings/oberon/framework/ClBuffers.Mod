(* Arrays in a device's memory. Reads and writes have ended when they return. *)
MODULE ClBuffers;
IMPORT CL := OpenCL, ClDevices, E := ClErrors, Host := ClHost, ClObjects, T := ClTexts, ClTypes;

TYPE
  Buffer* = POINTER TO BufferDesc;
  BufferDesc* = RECORD (ClObjects.ObjectDesc)
    device-: ClDevices.Device;
    element-: ClTypes.Type;
    count-, size-: CL.Size (* In elements and in bytes *)
  END;

PROCEDURE Start(device: ClDevices.Device; type: ARRAY OF CHAR): Buffer;
  VAR buffer: Buffer;
BEGIN NEW(buffer); buffer.device := device; ClTypes.Parse(type, buffer.element); RETURN buffer
END Start;

PROCEDURE HasKnownType(buffer: Buffer; call: ARRAY OF CHAR): BOOLEAN;
BEGIN
  IF buffer.element.class # ClTypes.Other THEN RETURN TRUE END;
  E.Fail(CL.InvalidValue, call, T.Fill(
    "'%' is no scalar or vector type of OpenCL C. For structs, use ClBuffers.OfRecords.",
    buffer.element.name));
  RETURN FALSE
END HasKnownType;

(* Copies the elements from that address, unless it is 0. *)
PROCEDURE Allocate(buffer: Buffer; count: CL.Size; source: CL.Address; call: ARRAY OF CHAR);
  VAR most, flags: CL.Long; handle: CL.Address; code: CL.Int;
BEGIN
  IF ~ClDevices.Open(buffer.device, call) THEN RETURN END;
  most := buffer.device.largestBuffer DIV buffer.element.size;
  IF (count < 1) OR (count > most) THEN
    E.Fail(CL.InvalidBufferSize, call,
      T.Fill3("A buffer of % on this device has from 1 to % elements, not %.",
        buffer.element.name, T.Int(most), T.Int(count)));
    RETURN
  END;
  flags := CL.MemReadWrite;
  IF source # 0 THEN INC(flags, CL.MemCopyHostPtr) END;
  handle := CL.CreateBuffer(buffer.device.context, flags, count * buffer.element.size, source,
    Host.Address(code));
  IF E.Passed(code, "clCreateBuffer", call) THEN
    buffer.count := count; buffer.size := count * buffer.element.size;
    ClObjects.Adopt(buffer, handle, CL.ReleaseMemObject, buffer.size)
  END
END Allocate;

(* The type is named as in OpenCL C: "float", "uchar4". The elements are undefined until written. *)
PROCEDURE New*(device: ClDevices.Device; type: ARRAY OF CHAR; count: CL.Size): Buffer;
  VAR buffer: Buffer;
BEGIN
  buffer := Start(device, type);
  IF HasKnownType(buffer, "ClBuffers.New") THEN Allocate(buffer, count, 0, "ClBuffers.New") END;
  RETURN buffer
END New;

PROCEDURE Copy(device: ClDevices.Device; type: T.Text; VAR values: ARRAY OF Host.Byte;
  call: ARRAY OF CHAR): Buffer;
  VAR buffer: Buffer; size: CL.Size;
BEGIN
  buffer := Start(device, type^); size := Host.Size(values);
  IF size MOD buffer.element.size # 0 THEN
    E.Fail(CL.InvalidBufferSize, call,
      T.Fill2("The array's % bytes are no whole number of elements of type %.", T.Int(size), type))
  ELSIF HasKnownType(buffer, call) THEN
    Allocate(buffer, size DIV buffer.element.size, Host.Address(values), call)
  END;
  RETURN buffer
END Copy;

(* A copy of any array, of any dimensions, whose elements the program says are of that type. *)
PROCEDURE Of*(device: ClDevices.Device; type: ARRAY OF CHAR;
  VAR values: ARRAY OF Host.Byte): Buffer;
BEGIN RETURN Copy(device, T.Of(type), values, "ClBuffers.Of")
END Of;

PROCEDURE OfReals*(device: ClDevices.Device; VAR values: ARRAY OF REAL): Buffer;
BEGIN RETURN Copy(device, T.Of("float"), values, "ClBuffers.OfReals")
END OfReals;

PROCEDURE OfLongReals*(device: ClDevices.Device; VAR values: ARRAY OF LONGREAL): Buffer;
BEGIN RETURN Copy(device, T.Of("double"), values, "ClBuffers.OfLongReals")
END OfLongReals;

PROCEDURE OfChars*(device: ClDevices.Device; VAR values: ARRAY OF CHAR): Buffer;
BEGIN RETURN Copy(device, T.Of("uchar"), values, "ClBuffers.OfChars")
END OfChars;

(* The compiler's options decide which types INTEGER and LONGINT are. *)
PROCEDURE OfIntegers*(device: ClDevices.Device; VAR values: ARRAY OF INTEGER): Buffer;
BEGIN RETURN Copy(device, ClTypes.IntegerName(SIZE(INTEGER)), values, "ClBuffers.OfIntegers")
END OfIntegers;

PROCEDURE OfLongInts*(device: ClDevices.Device; VAR values: ARRAY OF LONGINT): Buffer;
BEGIN RETURN Copy(device, ClTypes.IntegerName(SIZE(LONGINT)), values, "ClBuffers.OfLongInts")
END OfLongInts;

(* For a pointer to structs. A record's size is unknown here, so the buffer counts in bytes. *)
PROCEDURE OfRecords*(device: ClDevices.Device; VAR values: ARRAY OF Host.Byte): Buffer;
  VAR buffer: Buffer;
BEGIN
  buffer := Start(device, "records");
  Allocate(buffer, Host.Size(values), Host.Address(values), "ClBuffers.OfRecords");
  RETURN buffer
END OfRecords;

PROCEDURE Usable(buffer: Buffer; call: ARRAY OF CHAR): BOOLEAN;
BEGIN
  RETURN ClObjects.Usable(buffer, "buffer", CL.InvalidMemObject, call)
    & ClDevices.Open(buffer.device, call)
END Usable;

PROCEDURE Matches(buffer: Buffer; size: CL.Size; call: ARRAY OF CHAR): BOOLEAN;
BEGIN
  IF size = buffer.size THEN RETURN TRUE END;
  E.Fail(CL.InvalidValue, call, T.Fill3("The array has % bytes, but the buffer of % has %.",
    T.Int(size), buffer.element.name, T.Int(buffer.size)));
  RETURN FALSE
END Matches;

PROCEDURE Within(noun: ARRAY OF CHAR; length, first, count: CL.Size; call: ARRAY OF CHAR): BOOLEAN;
BEGIN
  IF (first >= 0) & (count >= 0) & (count <= length - first) THEN RETURN TRUE END;
  E.Fail(CL.InvalidValue, call, T.Join(
    T.Fill2("The % has % elements, ", T.Of(noun), T.Int(length)),
    T.Fill2("and so no % from index % on.", T.Int(count), T.Int(first))));
  RETURN FALSE
END Within;

PROCEDURE Transfer(buffer: Buffer; reading: BOOLEAN; first, count: CL.Size;
  VAR values: ARRAY OF Host.Byte; at: CL.Size; call: ARRAY OF CHAR);
  VAR unit: CL.Size; code: CL.Int; queue, address: CL.Address;
BEGIN
  unit := buffer.element.size;
  IF Within("buffer", buffer.count, first, count, call)
    & Within("array", Host.Size(values) DIV unit, at, count, call) & (count > 0)
  THEN
    queue := buffer.device.queue; address := Host.Address(values) + at * unit;
    IF reading THEN
      code := CL.EnqueueReadBuffer(queue, buffer.handle, CL.True, first * unit, count * unit,
        address, 0, 0, 0);
      buffer.device.Conclude(code, "clEnqueueReadBuffer", call)
    ELSE
      code := CL.EnqueueWriteBuffer(queue, buffer.handle, CL.True, first * unit, count * unit,
        address, 0, 0, 0);
      buffer.device.Conclude(code, "clEnqueueWriteBuffer", call)
    END
  END
END Transfer;

(* The array must have the buffer's size, here and in Write. *)
PROCEDURE (buffer: Buffer) Read*(VAR values: ARRAY OF Host.Byte);
  CONST Call = "Buffer.Read";
BEGIN
  IF Usable(buffer, Call) & Matches(buffer, Host.Size(values), Call) THEN
    Transfer(buffer, TRUE, 0, buffer.count, values, 0, Call)
  END
END Read;

PROCEDURE (buffer: Buffer) Write*(VAR values: ARRAY OF Host.Byte);
  CONST Call = "Buffer.Write";
BEGIN
  IF Usable(buffer, Call) & Matches(buffer, Host.Size(values), Call) THEN
    Transfer(buffer, FALSE, 0, buffer.count, values, 0, Call)
  END
END Write;

(* Copies count elements, from index first on, to the array from its element at on. *)
PROCEDURE (buffer: Buffer) ReadPart*(first, count: CL.Size; VAR values: ARRAY OF Host.Byte;
  at: CL.Size);
  CONST Call = "Buffer.ReadPart";
BEGIN IF Usable(buffer, Call) THEN Transfer(buffer, TRUE, first, count, values, at, Call) END
END ReadPart;

PROCEDURE (buffer: Buffer) WritePart*(first, count: CL.Size; VAR values: ARRAY OF Host.Byte;
  at: CL.Size);
  CONST Call = "Buffer.WritePart";
BEGIN IF Usable(buffer, Call) THEN Transfer(buffer, FALSE, first, count, values, at, Call) END
END WritePart;

END ClBuffers.
