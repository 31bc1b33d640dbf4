(* A kernel's parameters, as its source declares them, and the rules for their arguments.
   Programs reach this through module ClKernels. *)
MODULE ClParameters;
IMPORT CL := OpenCL, ClBuffers, ClDevices, E := ClErrors, Host := ClHost, ClImages, ClObjects,
  T := ClTexts, ClTypes;

CONST Value = 0; Pointer = 1; Local = 2; Image = 3; Sampler = 4;

TYPE
  Parameter* = POINTER TO ParameterDesc;
  ParameterDesc* = RECORD
    name-: T.Text;
    title: T.Text; (* How a message about it starts *)
    kernel: CL.Address;
    device: ClDevices.Device;
    index: CL.Int;
    kind: INTEGER;
    type: ClTypes.Type;
    isSet: BOOLEAN;
    object: ClObjects.Object (* OpenCL's kernels do not keep their arguments alive *)
  END;

(* PoCL puts "_cl_" before a name that is also a built-in function's, such as "step". *)
PROCEDURE NameInSource(VAR name: ARRAY OF CHAR): T.Text;
  VAR prefix: T.Text;
BEGIN
  prefix := T.Part(name, 0, 4);
  IF prefix^ = "_cl_" THEN RETURN T.Part(name, 4, T.Length(name)) END;
  RETURN T.Of(name)
END NameInSource;

(* NIL after a failure. *)
PROCEDURE Read*(kernel: CL.Address; kernelName: T.Text; device: ClDevices.Device; index: CL.Int;
  call: ARRAY OF CHAR): Parameter;
  VAR parameter: Parameter; name, type: ARRAY 1024 OF CHAR; space, access: CL.Int;
    declared: T.Text;

  PROCEDURE Got(property: CL.Int; VAR value: ARRAY OF Host.Byte): BOOLEAN;
  BEGIN
    RETURN E.Passed(
      CL.GetKernelArgInfo(kernel, index, property, LEN(value), Host.Address(value), 0),
      "clGetKernelArgInfo", call)
  END Got;

BEGIN
  IF ~(Got(CL.KernelArgName, name) & Got(CL.KernelArgTypeName, type)
    & Got(CL.KernelArgAddressQualifier, space) & Got(CL.KernelArgAccessQualifier, access))
  THEN RETURN NIL
  END;
  NEW(parameter); parameter.name := NameInSource(name);
  parameter.kernel := kernel; parameter.device := device; parameter.index := index;
  ClTypes.Parse(type, parameter.type); declared := T.Of(type);
  IF access # CL.KernelArgAccessNone THEN parameter.kind := Image
  ELSIF type = "sampler_t" THEN parameter.kind := Sampler
  ELSIF space = CL.KernelArgAddressPrivate THEN parameter.kind := Value
  ELSIF space # CL.KernelArgAddressLocal THEN parameter.kind := Pointer
  ELSE parameter.kind := Local; declared := T.Fill("local %", declared)
  END;
  parameter.title :=
    T.Fill3("Argument '%' of kernel '%' is %", parameter.name, kernelName, declared);
  RETURN parameter
END Read;

(* A launch after this fails too, rather than run with the argument from before. *)
PROCEDURE Refuse(parameter: Parameter; code: CL.Int; what: T.Text; call: ARRAY OF CHAR);
BEGIN
  parameter.isSet := FALSE;
  E.Fail(code, call, T.Fill2("%, and cannot take %.", parameter.title, what))
END Refuse;

PROCEDURE RefuseNumber(parameter: Parameter; what, call: ARRAY OF CHAR);
  VAR text: T.Text;
BEGIN
  text := T.Of(what);
  IF (parameter.kind = Value) & (parameter.type.class = ClTypes.Other) THEN
    text := T.Fill("%. Give a type of the kernel's own with SetValue", text)
  END;
  Refuse(parameter, CL.InvalidArgValue, text, call)
END RefuseNumber;

PROCEDURE Pass(parameter: Parameter; size: CL.Size; value: CL.Address; call: ARRAY OF CHAR);
  VAR code: CL.Int;
BEGIN
  code := CL.SetKernelArg(parameter.kernel, parameter.index, size, value);
  IF code = CL.Success THEN parameter.isSet := TRUE
  ELSE Refuse(parameter, code, T.Fill("that value of % bytes", T.Int(size)), call)
  END
END Pass;

PROCEDURE PassObject(parameter: Parameter; object: ClObjects.Object; device: ClDevices.Device;
  call: ARRAY OF CHAR);
  VAR handle: CL.Address;
BEGIN
  IF device # parameter.device THEN
    Refuse(parameter, CL.InvalidContext, T.Of("what was made on another device"), call)
  ELSE
    parameter.object := object; handle := object.handle;
    Pass(parameter, SIZE(CL.Address), Host.Address(handle), call)
  END
END PassObject;

PROCEDURE Usable(parameter: Parameter; object: ClObjects.Object; noun: ARRAY OF CHAR; code: CL.Int;
  call: ARRAY OF CHAR): BOOLEAN;
BEGIN parameter.isSet := FALSE; RETURN ClObjects.Usable(object, noun, code, call)
END Usable;

PROCEDURE (parameter: Parameter) SetInt*(value: CL.Long; call: ARRAY OF CHAR);
BEGIN
  IF (parameter.kind # Value) OR ~parameter.type.IsScalar(ClTypes.Integer) THEN
    RefuseNumber(parameter, "an integer", call)
  ELSIF ~parameter.type.Holds(value) THEN Refuse(parameter, CL.InvalidArgValue, T.Int(value), call)
  ELSE Pass(parameter, parameter.type.size, Host.Address(value), call) (* Low bytes come first *)
  END
END SetInt;

PROCEDURE (parameter: Parameter) SetReal*(value: LONGREAL; call: ARRAY OF CHAR);
  VAR single: REAL;
BEGIN
  IF (parameter.kind # Value) OR ~parameter.type.IsScalar(ClTypes.Real)
    OR (parameter.type.size < SIZE(REAL))
  THEN RefuseNumber(parameter, "a real", call)
  ELSIF parameter.type.size = SIZE(LONGREAL) THEN
    Pass(parameter, SIZE(LONGREAL), Host.Address(value), call)
  ELSE
    single := SHORT(value);
    (* x - x is 0 only if x is finite. *)
    IF (value - value = 0) & (single - single # 0) THEN
      Refuse(parameter, CL.InvalidArgValue, T.Of("so large a number"), call)
    ELSE Pass(parameter, SIZE(REAL), Host.Address(single), call)
    END
  END
END SetReal;

PROCEDURE (parameter: Parameter) SetValue*(VAR value: ARRAY OF Host.Byte; call: ARRAY OF CHAR);
BEGIN
  IF parameter.kind # Value THEN Refuse(parameter, CL.InvalidArgValue, T.Of("a value"), call)
  ELSIF (parameter.type.class # ClTypes.Other) & (Host.Size(value) # parameter.type.size) THEN
    Refuse(parameter, CL.InvalidArgSize,
      T.Fill("that value of % bytes", T.Int(Host.Size(value))), call)
  ELSE Pass(parameter, Host.Size(value), Host.Address(value), call)
  END
END SetValue;

PROCEDURE (parameter: Parameter) SetLocal*(size: CL.Size; call: ARRAY OF CHAR);
BEGIN
  IF parameter.kind # Local THEN Refuse(parameter, CL.InvalidArgValue, T.Of("local memory"), call)
  ELSIF (size < 1) OR (size MOD parameter.type.size # 0) THEN
    Refuse(parameter, CL.InvalidArgSize, T.Fill("% bytes", T.Int(size)), call)
  ELSE Pass(parameter, size, 0, call)
  END
END SetLocal;

PROCEDURE (parameter: Parameter) SetBuffer*(buffer: ClBuffers.Buffer; call: ARRAY OF CHAR);
BEGIN
  IF ~Usable(parameter, buffer, "buffer", CL.InvalidMemObject, call) THEN RETURN END;
  IF (parameter.kind # Pointer) OR ~parameter.type.Admits(buffer.element) THEN
    Refuse(parameter, CL.InvalidArgValue, T.Fill("a buffer of %", buffer.element.name), call)
  ELSE PassObject(parameter, buffer, buffer.device, call)
  END
END SetBuffer;

PROCEDURE (parameter: Parameter) SetImage*(image: ClImages.Image; call: ARRAY OF CHAR);
BEGIN
  IF ~Usable(parameter, image, "image", CL.InvalidMemObject, call) THEN RETURN END;
  IF parameter.type.name^ # image.type^ THEN
    Refuse(parameter, CL.InvalidArgValue, T.Fill("an %", image.type), call)
  ELSE PassObject(parameter, image, image.device, call)
  END
END SetImage;

PROCEDURE (parameter: Parameter) SetSampler*(sampler: ClImages.Sampler; call: ARRAY OF CHAR);
BEGIN
  IF ~Usable(parameter, sampler, "sampler", CL.InvalidSampler, call) THEN RETURN END;
  IF parameter.kind # Sampler THEN Refuse(parameter, CL.InvalidArgValue, T.Of("a sampler"), call)
  ELSE PassObject(parameter, sampler, sampler.device, call)
  END
END SetSampler;

(* Fails unless a launch may use the argument. *)
PROCEDURE (parameter: Parameter) Ready*(call: ARRAY OF CHAR): BOOLEAN;
BEGIN
  IF ~parameter.isSet THEN
    E.Fail(CL.InvalidKernelArgs, call, T.Fill("%, and is not set.", parameter.title))
  ELSIF (parameter.object # NIL) & (parameter.object.handle = 0) THEN
    E.Fail(CL.InvalidKernelArgs, call, T.Fill("%, and its object was released.", parameter.title))
  ELSE RETURN TRUE
  END;
  RETURN FALSE
END Ready;

END ClParameters.
