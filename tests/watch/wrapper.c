/* A library that defines some of OpenCL's functions itself, as TVM does, and hands each call on to
 * the loader that it opens. It prints each call. -DFUNCTIONS="FORWARD(name) ..." names them. */
#include <dlfcn.h>
#include <stdio.h>

/* No function here has more arguments, or one that is not an integer or a pointer. */
typedef long Function(long, long, long, long, long, long, long, long, long);

static Function *from_loader(const char *name) {
  puts(name);
  return (Function *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name);
}

#define FORWARD(name)                                                                 \
  long name(long a, long b, long c, long d, long e, long f, long g, long h, long i) { \
    return from_loader(#name)(a, b, c, d, e, f, g, h, i);                             \
  }

FUNCTIONS
