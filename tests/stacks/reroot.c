// Lets a compiler that was unpacked into $STAND_IN_ROOT find the files that it names by their
// absolute paths. Loaded with LD_PRELOAD.

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int starts_with(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char* moved(const char* path) {
  static _Thread_local char inside[PATH_MAX];
  const char* root = getenv("STAND_IN_ROOT");
  if (!root || !(starts_with(path, "/usr/lib/llvm-") || starts_with(path, "/usr/lib/clc")))
    return path;
  snprintf(inside, sizeof inside, "%s%s", root, path);
  return access(inside, F_OK) == 0 ? inside : path;
}

int open(const char* file, int oflag, ...) {
  va_list more;
  va_start(more, oflag);
  const int mode = va_arg(more, int);
  va_end(more);
  return openat(AT_FDCWD, moved(file), oflag, mode);
}
int open64(const char* file, int oflag, ...) __attribute__((alias("open")));

int stat(const char* file, struct stat* buf) { return fstatat(AT_FDCWD, moved(file), buf, 0); }
int stat64(const char* file, struct stat64* buf) {
  return fstatat64(AT_FDCWD, moved(file), buf, 0);
}
