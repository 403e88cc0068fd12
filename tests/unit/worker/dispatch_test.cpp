#include "worker/dispatch.h"

#include <CL/cl_icd.h>
#include <gtest/gtest.h>

namespace clprobe {
namespace {

#define EXPECT_SLOT(call) \
  EXPECT_EQ(dispatch_slot(#call), offsetof(cl_icd_dispatch, call) / sizeof(void*))

TEST(Dispatch, SlotsAreThoseOfTheHeader) {
  EXPECT_SLOT(clGetPlatformIDs);
  EXPECT_SLOT(clCreateContext);
  EXPECT_SLOT(clCreateImage2D);
  EXPECT_SLOT(clCreateImage);  // the start of an earlier name
  EXPECT_SLOT(clSVMAlloc);
  EXPECT_SLOT(clCreateProgramWithIL);
  EXPECT_SLOT(clSetContextDestructorCallback);
  EXPECT_EQ(dispatch_slot("clCreate"), std::nullopt);
}

}  // namespace
}  // namespace clprobe
