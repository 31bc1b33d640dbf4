// Instructions on 16 bits that NVIDIA's assembler would get wrong, spelt as the code generator
// does. It makes them only now and then, when it narrows what Weft has widened.
kernel void shorts(global short* p) {
  __asm("neg.s16 \t%0, %1;" : "=h"(p[0]) : "h"(p[3]));
  __asm("abs.s16 \t%0, %1;" : "=h"(p[1]) : "h"(p[3]));
  __asm("max.u16 \t%0, %1, %2;" : "=h"(p[2]) : "h"(p[3]), "h"(p[4]));
}
