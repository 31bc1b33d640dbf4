(* The devices of all platforms. Each gets a context and an in-order queue when it is first used,
   so its commands take effect in the order of their calls. *)
MODULE ClDevices;
IMPORT CL := OpenCL, E := ClErrors, ClEvents, Host := ClHost, ClObjects, T := ClTexts;

CONST Cpu* = 0; Gpu* = 1; Other* = 2; AnyKind = 3;

TYPE
  Device* = POINTER TO DeviceDesc;
  DeviceDesc* = RECORD (ClObjects.ObjectDesc)
    name-, platform-: T.Text;
    kind-: INTEGER; (* Cpu, Gpu or Other *)
    available-, hasImages-, hasDoubles-: BOOLEAN;
    computeUnits-: CL.Int;
    memory-, largestBuffer-: CL.Long; (* In bytes *)
    largestGroup-: CL.Size;           (* In work-items *)
    context-, queue-: CL.Address;     (* For module OpenCL, after Open *)
    backlog*: ClEvents.Backlog
  END;

  Handles = POINTER TO ARRAY OF CL.Address;

  Entry = POINTER TO EntryDesc;
  EntryDesc = RECORD platform, id: CL.Address; device: Device; next: Entry END;

VAR first, last: Entry;

(* For the framework: checks the code of a command that waited for those before it. A launch that
   failed is reported first, since it is the cause. *)
PROCEDURE (device: Device) Conclude*(code: CL.Int; function, call: ARRAY OF CHAR);
BEGIN device.backlog.Settle(call); E.Check(code, function, call)
END Conclude;

PROCEDURE Drain(device: Device; call: ARRAY OF CHAR);
BEGIN IF device.queue # 0 THEN device.Conclude(CL.Finish(device.queue), "clFinish", call) END
END Drain;

(* Waits for all that was started on the device. *)
PROCEDURE (device: Device) Finish*;
BEGIN
  IF ClObjects.Usable(device, "device", CL.InvalidDevice, "Device.Finish") THEN
    Drain(device, "Device.Finish")
  END
END Finish;

(* Finishes first. What was made on the device can then only be released, and asking for the same
   device again gives a new object. *)
PROCEDURE (device: Device) Release*;
  CONST Call = "Device.Release";
BEGIN
  Drain(device, Call);
  IF device.queue # 0 THEN
    E.Check(CL.ReleaseCommandQueue(device.queue), "clReleaseCommandQueue", Call);
    device.queue := 0
  END;
  IF device.context # 0 THEN
    E.Check(CL.ReleaseContext(device.context), "clReleaseContext", Call);
    device.context := 0
  END;
  device.Release^
END Release;

(* Makes the context and the queue if they are missing. The framework calls it for each use. *)
PROCEDURE Open*(device: Device; call: ARRAY OF CHAR): BOOLEAN;
  VAR id: CL.Address; code: CL.Int;
BEGIN
  IF ~ClObjects.Usable(device, "device", CL.InvalidDevice, call) THEN RETURN FALSE END;
  id := device.handle;
  IF device.context = 0 THEN
    device.context := CL.CreateContext(0, 1, Host.Address(id), 0, 0, Host.Address(code));
    IF ~E.Passed(code, "clCreateContext", call) THEN RETURN FALSE END
  END;
  IF device.queue = 0 THEN
    device.queue :=
      CL.CreateCommandQueue(device.context, id, CL.QueueProfilingEnable, Host.Address(code));
    E.Check(code, "clCreateCommandQueue", call)
  END;
  RETURN device.queue # 0
END Open;

PROCEDURE Missing(): Device;
  VAR device: Device;
BEGIN
  NEW(device); device.name := T.Of(""); device.platform := device.name; device.kind := Other;
  RETURN device
END Missing;

(* A device that is no sub-device has no count of references. *)
PROCEDURE Keep(id: CL.Address): CL.Int;
BEGIN RETURN CL.Success
END Keep;

PROCEDURE Describe(entry: Entry; call: ARRAY OF CHAR): Device;
  VAR device: Device; name, platform: ARRAY 1024 OF CHAR; available, images, doubles: CL.Int;
    type: CL.Long;

  PROCEDURE Got(property: CL.Int; VAR value: ARRAY OF Host.Byte): BOOLEAN;
  BEGIN
    RETURN E.Passed(CL.GetDeviceInfo(entry.id, property, LEN(value), Host.Address(value), 0),
      "clGetDeviceInfo", call)
  END Got;

BEGIN
  device := Missing();
  IF E.Passed(
      CL.GetPlatformInfo(entry.platform, CL.PlatformName, LEN(platform), Host.Address(platform), 0),
      "clGetPlatformInfo", call)
    & Got(CL.DeviceName, name) & Got(CL.DeviceType, type) & Got(CL.DeviceAvailable, available)
    & Got(CL.DeviceImageSupport, images) & Got(CL.DeviceNativeVectorWidthDouble, doubles)
    & Got(CL.DeviceMaxComputeUnits, device.computeUnits)
    & Got(CL.DeviceGlobalMemSize, device.memory)
    & Got(CL.DeviceMaxMemAllocSize, device.largestBuffer)
    & Got(CL.DeviceMaxWorkGroupSize, device.largestGroup)
  THEN
    device.name := T.Of(name); device.platform := T.Of(platform);
    IF ODD(type DIV CL.DeviceTypeGpu) THEN device.kind := Gpu
    ELSIF ODD(type DIV CL.DeviceTypeCpu) THEN device.kind := Cpu
    END;
    device.available := available # 0;
    device.hasImages := images # 0; device.hasDoubles := doubles # 0;
    ClObjects.Adopt(device, entry.id, Keep, 0)
  END;
  RETURN device
END Describe;

PROCEDURE DeviceOf(entry: Entry; call: ARRAY OF CHAR): Device;
BEGIN
  IF (entry.device = NIL) OR (entry.device.handle = 0) THEN
    entry.device := Describe(entry, call)
  END;
  RETURN entry.device
END DeviceOf;

PROCEDURE ListDevices(platform: CL.Address; call: ARRAY OF CHAR);
  VAR ids: Handles; count, code, i: CL.Int; entry: Entry;
BEGIN
  code := CL.GetDeviceIDs(platform, CL.DeviceTypeAll, 0, 0, Host.Address(count));
  IF (code = CL.DeviceNotFound) OR ~E.Passed(code, "clGetDeviceIDs", call) OR (count = 0) THEN
    RETURN
  END;
  NEW(ids, count);
  code := CL.GetDeviceIDs(platform, CL.DeviceTypeAll, count, Host.Address(ids^), 0);
  IF ~E.Passed(code, "clGetDeviceIDs", call) THEN RETURN END;
  FOR i := 0 TO count - 1 DO
    NEW(entry); entry.platform := platform; entry.id := ids[i];
    IF first = NIL THEN first := entry ELSE last.next := entry END;
    last := entry
  END
END ListDevices;

(* Fills the list when it is first needed, and fails if there is nothing to list. *)
PROCEDURE Listed(call: ARRAY OF CHAR): BOOLEAN;
  VAR platforms: Handles; count, code, i: CL.Int;
BEGIN
  IF first # NIL THEN RETURN TRUE END;
  code := CL.GetPlatformIDs(0, 0, Host.Address(count));
  IF (code = CL.PlatformNotFoundKhr) OR (code = CL.Success) & (count = 0) THEN
    E.Fail(CL.PlatformNotFoundKhr, call, T.Join(
      T.Of("There is no OpenCL platform. Start the program with 'weft run -- PROGRAM', or install"),
      T.Of(" a platform: Weft, your GPU's driver, or PoCL (on Debian, pocl-opencl-icd).")));
    RETURN FALSE
  END;
  IF ~E.Passed(code, "clGetPlatformIDs", call) THEN RETURN FALSE END;
  NEW(platforms, count);
  code := CL.GetPlatformIDs(count, Host.Address(platforms^), 0);
  IF ~E.Passed(code, "clGetPlatformIDs", call) THEN RETURN FALSE END;
  FOR i := 0 TO count - 1 DO ListDevices(platforms[i], call) END;
  IF first = NIL THEN E.Fail(CL.DeviceNotFound, call, T.Of("No OpenCL platform has a device.")) END;
  RETURN first # NIL
END Listed;

PROCEDURE Count*(): INTEGER;
  VAR entry: Entry; count: INTEGER;
BEGIN
  count := 0;
  IF Listed("ClDevices.Count") THEN
    entry := first;
    WHILE entry # NIL DO INC(count); entry := entry.next END
  END;
  RETURN count
END Count;

(* The index is from 0 to Count() - 1. *)
PROCEDURE Get*(index: LONGINT): Device;
  CONST Call = "ClDevices.Get";
  VAR entry: Entry; i: LONGINT;
BEGIN
  IF ~Listed(Call) THEN RETURN Missing() END;
  entry := first; i := 0;
  WHILE (entry # NIL) & (i # index) DO entry := entry.next; INC(i) END;
  IF entry # NIL THEN RETURN DeviceOf(entry, Call) END;
  E.Fail(CL.DeviceNotFound, Call,
    T.Fill2("There is no device %; the last is device %.", T.Int(index), T.Int(i - 1)));
  RETURN Missing()
END Get;

(* The first available device of that kind and with that in its name or its platform's, or NIL. *)
PROCEDURE Search(kind: INTEGER; part, call: ARRAY OF CHAR): Device;
  VAR entry: Entry; device: Device;
BEGIN
  entry := first;
  WHILE entry # NIL DO
    device := DeviceOf(entry, call);
    IF device.available & ((kind = AnyKind) OR (kind = device.kind))
      & (T.Contains(device.name, part) OR T.Contains(device.platform, part))
    THEN RETURN device
    END;
    entry := entry.next
  END;
  RETURN NIL
END Search;

PROCEDURE Require(kind: INTEGER; part, call: ARRAY OF CHAR; complaint: T.Text): Device;
  VAR device: Device;
BEGIN
  IF ~Listed(call) THEN RETURN Missing() END;
  device := Search(kind, part, call);
  IF device = NIL THEN E.Fail(CL.DeviceNotFound, call, complaint); device := Missing() END;
  RETURN device
END Require;

(* The first available GPU, or else the first available device. *)
PROCEDURE Default*(): Device;
  CONST Call = "ClDevices.Default";
  VAR gpu: Device;
BEGIN
  IF ~Listed(Call) THEN RETURN Missing() END;
  gpu := Search(Gpu, "", Call);
  IF gpu # NIL THEN RETURN gpu END;
  RETURN Require(AnyKind, "", Call, T.Of("No device is available."))
END Default;

PROCEDURE OfKind*(kind: INTEGER): Device;
BEGIN RETURN Require(kind, "", "ClDevices.OfKind", T.Of("No device of that kind is available."))
END OfKind;

(* By a part of its name or its platform's, in any case. *)
PROCEDURE Named*(part: ARRAY OF CHAR): Device;
BEGIN
  RETURN Require(AnyKind, part, "ClDevices.Named",
    T.Fill("No available device has '%' in its name or its platform's.", T.Of(part)))
END Named;

BEGIN first := NIL; last := NIL
END ClDevices.
