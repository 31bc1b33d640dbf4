(* Lists every platform and its devices. *)
MODULE Devices;
IMPORT SYSTEM, CL := OpenCL, Checks, Out;

CONST Most = 64;

PROCEDURE ListDevices(platform: CL.Address);
  VAR devices: ARRAY Most OF CL.Address; count, code, units, i: CL.Int; name: ARRAY 1024 OF CHAR;
BEGIN
  code := CL.GetDeviceIDs(platform, CL.DeviceTypeAll, Most, SYSTEM.ADR(devices), SYSTEM.ADR(count));
  IF code = CL.DeviceNotFound THEN count := 0 ELSE Checks.Call("GetDeviceIDs", code) END;
  IF count > Most THEN count := Most END;
  FOR i := 0 TO count - 1 DO
    Checks.Call("GetDeviceInfo",
      CL.GetDeviceInfo(devices[i], CL.DeviceName, LEN(name), SYSTEM.ADR(name), 0));
    Checks.Call("GetDeviceInfo",
      CL.GetDeviceInfo(devices[i], CL.DeviceMaxComputeUnits, SIZE(CL.Int), SYSTEM.ADR(units), 0));
    Out.String("  "); Out.String(name); Out.String(": ");
    Out.Int(units, 0); Out.String(" compute units"); Out.Ln
  END
END ListDevices;

PROCEDURE ListPlatforms;
  VAR platforms: ARRAY Most OF CL.Address; count, i: CL.Int; name: ARRAY 1024 OF CHAR;
BEGIN
  Checks.Call("GetPlatformIDs", CL.GetPlatformIDs(Most, SYSTEM.ADR(platforms), SYSTEM.ADR(count)));
  IF count > Most THEN count := Most END;
  FOR i := 0 TO count - 1 DO
    Checks.Call("GetPlatformInfo",
      CL.GetPlatformInfo(platforms[i], CL.PlatformName, LEN(name), SYSTEM.ADR(name), 0));
    Out.String(name); Out.Ln;
    ListDevices(platforms[i])
  END
END ListPlatforms;

BEGIN ListPlatforms
END Devices.
