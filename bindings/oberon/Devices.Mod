(* Lists the devices of every platform. *)
MODULE Devices;
IMPORT ClDevices, Out;

VAR i: INTEGER;

PROCEDURE Show(device: ClDevices.Device);
BEGIN
  Out.String(device.platform^); Out.String(": "); Out.String(device.name^);
  IF ~device.available THEN Out.String(" (not available)")
  ELSIF device = ClDevices.Default() THEN Out.String(" (the default)")
  END;
  Out.Ln;
  CASE device.kind OF
    ClDevices.Cpu: Out.String("  CPU, ")
  | ClDevices.Gpu: Out.String("  GPU, ")
  ELSE Out.String("  other, ")
  END;
  Out.Int(device.computeUnits, 0); Out.String(" compute units, ");
  Out.Int(device.memory DIV (1024 * 1024), 0); Out.String(" MiB"); Out.Ln
END Show;

BEGIN
  FOR i := 0 TO ClDevices.Count() - 1 DO Show(ClDevices.Get(i)) END
END Devices.
