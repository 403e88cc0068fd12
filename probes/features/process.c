// What a driver does to the program around it, from start to end. Nothing here needs a build.

// probe: teardown
// about: Releases a context and everything in it, as a program does when it ends.
// fault-in: clReleaseContext
// workaround: Leave the context to the end of the process.

// A GPU's driver ends no context while it makes another, so this waits for the other cases.
// case: context
// title: clReleaseContext, after all that the context holds
// clause: API, Contexts: clReleaseContext
// after: smoke/copy
// spoils-context: yes
static void release_context(void) {
  cl_program program = program_of("int unused;");
  cl_mem buffer = buffer_from(seed);
  cl_event done;
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, &done));
  CHECK(clFinish(queue));

  CHECK(clReleaseEvent(done));
  CHECK(clReleaseMemObject(buffer));
  CHECK(clReleaseProgram(program));
  CHECK(clReleaseCommandQueue(queue));
  CHECK(clReleaseContext(context));
}

// probe: signal-handlers
// about: Sets signal handlers before the driver is loaded, and looks whether they are still in
//   place once there is a context. Replacing them is legal, so it is only a note.
// fault-in: signal handlers
// note: signal-handlers-replaced

// case: kept
// title: the program's signal handlers
// clause: Not in the specification
// impact: cosmetic
static void handlers_kept(void) {
  const char *replaced = replaced_handlers();
  if (replaced == NULL) {
    SKIP("this system has no POSIX signals");
  }
  if (replaced[0] != '\0') {
    WRONG(.expected = "none to be replaced", .seen = as_text("new ones for %s", replaced));
  }
}
