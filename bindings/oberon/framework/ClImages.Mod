(* Images of two or three dimensions, and samplers. An array for an image has its rows one after
   the other, as ARRAY height, width OF a pixel does. *)
MODULE ClImages;
IMPORT CL := OpenCL, ClDevices, E := ClErrors, Host := ClHost, ClObjects, T := ClTexts;

CONST
  (* A format is a channel order of module OpenCL, times Order, plus a channel type. *)
  Order* = 10000H;
  Grey8* = CL.R * Order + CL.UnormInt8;
  Rgba8* = CL.Rgba * Order + CL.UnormInt8;
  GreyReal* = CL.R * Order + CL.Float;
  RgbaReal* = CL.Rgba * Order + CL.Float;

  (* What a sampler reads beyond the edge. Repeat and Mirror need normalised coordinates. *)
  Edge* = CL.AddressClampToEdge; Border* = CL.AddressClamp;
  Repeat* = CL.AddressRepeat; Mirror* = CL.AddressMirroredRepeat;

  Nearest* = CL.FilterNearest; Linear* = CL.FilterLinear;

TYPE
  Image* = POINTER TO ImageDesc;
  ImageDesc* = RECORD (ClObjects.ObjectDesc)
    device-: ClDevices.Device;
    type-: T.Text; (* "image2d_t" or "image3d_t" *)
    width-, height-, depth-: CL.Size;
    size-: CL.Size (* In bytes *)
  END;

  Sampler* = POINTER TO SamplerDesc;
  SamplerDesc* = RECORD (ClObjects.ObjectDesc) device-: ClDevices.Device END;

  (* cl_image_format and cl_image_desc *)
  Channels = RECORD order, type: CL.Int END;
  Shape = RECORD
    type: CL.Int;
    width, height, depth, arraySize, rowPitch, slicePitch: CL.Size;
    mipLevels, samples: CL.Int;
    buffer: CL.Address
  END;

PROCEDURE Allocate(image: Image; type, format: CL.Int; call: ARRAY OF CHAR);
  VAR channels: Channels; shape: POINTER TO Shape; handle: CL.Address; pixelSize: CL.Size;
    code: CL.Int;
BEGIN
  IF ~ClDevices.Open(image.device, call) THEN RETURN END;
  channels.order := format DIV Order; channels.type := format MOD Order;
  NEW(shape); (* All zero *)
  shape.type := type;
  shape.width := image.width; shape.height := image.height; shape.depth := image.depth;
  IF (image.width < 1) OR (image.height < 1) OR (image.depth < 1) THEN code := CL.InvalidImageSize
  ELSE
    handle := CL.CreateImage(image.device.context, CL.MemReadWrite, Host.Address(channels),
      Host.Address(shape^), 0, Host.Address(code))
  END;
  IF code # CL.Success THEN
    E.Fail(code, call, T.Fill3("The device cannot make an image of % x % x % in that format.",
      T.Int(image.width), T.Int(image.height), T.Int(image.depth)));
    RETURN
  END;
  pixelSize := 0;
  code := CL.GetImageInfo(handle, CL.ImageElementSize, SIZE(CL.Size), Host.Address(pixelSize), 0);
  image.size := image.width * image.height * image.depth * pixelSize;
  ClObjects.Adopt(image, handle, CL.ReleaseMemObject, image.size);
  E.Check(code, "clGetImageInfo", call)
END Allocate;

PROCEDURE Start(device: ClDevices.Device; type: ARRAY OF CHAR;
  width, height, depth: CL.Size): Image;
  VAR image: Image;
BEGIN
  NEW(image); image.device := device; image.type := T.Of(type);
  image.width := width; image.height := height; image.depth := depth;
  RETURN image
END Start;

(* The pixels are undefined until written. *)
PROCEDURE New*(device: ClDevices.Device; format: CL.Int; width, height: CL.Size): Image;
  VAR image: Image;
BEGIN
  image := Start(device, "image2d_t", width, height, 1);
  Allocate(image, CL.MemObjectImage2d, format, "ClImages.New");
  RETURN image
END New;

PROCEDURE New3D*(device: ClDevices.Device; format: CL.Int; width, height, depth: CL.Size): Image;
  VAR image: Image;
BEGIN
  image := Start(device, "image3d_t", width, height, depth);
  Allocate(image, CL.MemObjectImage3d, format, "ClImages.New3D");
  RETURN image
END New3D;

PROCEDURE Transfer(image: Image; reading: BOOLEAN; VAR pixels: ARRAY OF Host.Byte;
  call: ARRAY OF CHAR);
  VAR origin, region: ARRAY 3 OF CL.Size; code: CL.Int;
BEGIN
  IF ~ClObjects.Usable(image, "image", CL.InvalidMemObject, call)
    OR ~ClDevices.Open(image.device, call)
  THEN RETURN
  END;
  origin[0] := 0; origin[1] := 0; origin[2] := 0;
  region[0] := image.width; region[1] := image.height; region[2] := image.depth;
  IF Host.Size(pixels) # image.size THEN
    E.Fail(CL.InvalidValue, call, T.Fill2("The array has % bytes, but the image has %.",
      T.Int(Host.Size(pixels)), T.Int(image.size)))
  ELSIF reading THEN
    code := CL.EnqueueReadImage(image.device.queue, image.handle, CL.True, Host.Address(origin),
      Host.Address(region), 0, 0, Host.Address(pixels), 0, 0, 0);
    image.device.Conclude(code, "clEnqueueReadImage", call)
  ELSE
    code := CL.EnqueueWriteImage(image.device.queue, image.handle, CL.True, Host.Address(origin),
      Host.Address(region), 0, 0, Host.Address(pixels), 0, 0, 0);
    image.device.Conclude(code, "clEnqueueWriteImage", call)
  END
END Transfer;

(* The array must have the image's size, here and in Write. *)
PROCEDURE (image: Image) Read*(VAR pixels: ARRAY OF Host.Byte);
BEGIN Transfer(image, TRUE, pixels, "Image.Read")
END Read;

PROCEDURE (image: Image) Write*(VAR pixels: ARRAY OF Host.Byte);
BEGIN Transfer(image, FALSE, pixels, "Image.Write")
END Write;

PROCEDURE NewSampler*(device: ClDevices.Device; normalised: BOOLEAN;
  beyond, filter: CL.Int): Sampler;
  CONST Call = "ClImages.NewSampler";
  VAR sampler: Sampler; handle: CL.Address; flag, code: CL.Int;
BEGIN
  NEW(sampler); sampler.device := device;
  IF (beyond < CL.AddressNone) OR (beyond > Mirror) OR (filter # Nearest) & (filter # Linear) THEN
    E.Fail(CL.InvalidValue, Call,
      T.Of("A sampler takes Edge, Border, Repeat or Mirror, and then Nearest or Linear."))
  ELSIF ClDevices.Open(device, Call) THEN
    IF normalised THEN flag := CL.True ELSE flag := CL.False END;
    handle := CL.CreateSampler(device.context, flag, beyond, filter, Host.Address(code));
    IF E.Passed(code, "clCreateSampler", Call) THEN
      ClObjects.Adopt(sampler, handle, CL.ReleaseSampler, 0)
    END
  END;
  RETURN sampler
END NewSampler;

END ClImages.
