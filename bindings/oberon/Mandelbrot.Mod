(* Draws the Mandelbrot set on the default device, and writes it to mandelbrot.ppm. *)
MODULE Mandelbrot;
IMPORT ClDevices, ClImages, ClKernels, Files, Out;

CONST
  Width = 768; Height = 640; Header = "P6 768 640 255 ";
  Name = "mandelbrot.ppm";

VAR pixels: ARRAY Height, Width, 4 OF CHAR; (* Red, green, blue and opacity *)

PROCEDURE Draw(device: ClDevices.Device);
  VAR picture: ClImages.Image; draw: ClKernels.Kernel;
BEGIN
  picture := ClImages.New(device, ClImages.Rgba8, Width, Height);
  draw := ClKernels.Load(device, "Mandelbrot.cl", "draw");
  draw.SetImage("picture", picture);
  draw.SetReal("left", -2.25); draw.SetReal("top", 1.25); draw.SetReal("step", 3 / Width);
  draw.SetInt("limit", 256);
  draw.Run2D(Width, Height);
  picture.Read(pixels)
END Draw;

PROCEDURE Save(header: ARRAY OF CHAR);
  VAR file: Files.File; rider: Files.Rider; x, y: INTEGER;
BEGIN
  file := Files.New(Name); Files.Set(rider, file, 0);
  Files.WriteBytes(rider, header, LEN(header) - 1);
  FOR y := 0 TO Height - 1 DO
    FOR x := 0 TO Width - 1 DO Files.WriteBytes(rider, pixels[y, x], 3) END
  END;
  Files.Register(file)
END Save;

BEGIN
  Draw(ClDevices.Default());
  Save(Header);
  Out.String("Wrote "); Out.String(Name); Out.Ln
END Mandelbrot.
