"""ffmpeg's OpenCL filters, on two frames of its own test picture."""

import subprocess

PICTURE = "testsrc2=size=64x48:rate=2:duration=1"
EDGES = "0 -1 0 -1 5 -1 0 -1 0"


def run(graph, pixels="yuv420p"):
    """The graph's inputs, [a] and [b], are on the device."""
    inputs = f"{PICTURE},format={pixels},hwupload[a];"
    if "[b]" in graph:
        inputs += f"{PICTURE},hflip,format={pixels},hwupload[b];"
    subprocess.run(["ffmpeg", "-nostdin", "-loglevel", "error", "-init_hw_device", "opencl=cl:0.0",
                    "-filter_hw_device", "cl", "-filter_complex", f"{inputs}{graph},hwdownload,format={pixels}",
                    "-f", "null", "-"], check=True)


run(f"[a]avgblur_opencl=2,unsharp_opencl,convolution_opencl={EDGES},transpose_opencl,pad_opencl=64:80")
run("[a]dilation_opencl,erosion_opencl,sobel_opencl,prewitt_opencl,roberts_opencl")
run("[a]nlmeans_opencl=p=3:r=3")
run("[a][b]overlay_opencl=8:8")
run("[a]colorkey_opencl=red:0.3:0.2,colorkey_opencl=blue:0.3", pixels="rgba")
run("[a][b]xfade_opencl=fade:duration=1", pixels="rgba")
