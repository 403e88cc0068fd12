#include "model/json_codec.h"
#include "render/kernel.h"

namespace clprobe {

RawJson kernel_json(const KernelCheck& check) { return {json_text(encode(check))}; }

}  // namespace clprobe
