"""A probed report of two devices, for the tests of the formats."""

import json

HOSTILE = '\x1b[31m<script>document.title="x"</script><img src=x onerror=alert(1)> a|b `c`\n# \u202e'


def limit(probe, reported, works, verdict, **more):
    return {"probe": probe, "unit": "bytes", "reported": reported, "promised": reported, "works": works,
            "verdict": verdict, "exact": True, **more}


def sample_report(text="Second"):
    """`text` is the second device's name, and stands wherever else a driver has a say."""
    crash = {"kind": "crash", "size": 1028, "call": "clFinish", "detail": text, "log": text}
    shared = {"CL_DEVICE_VENDOR_ID": 1, "CL_DEVICE_EXTENSIONS": "cl_khr_icd " * 30 + "cl_khr_last"}
    first = {"id": "0:0", "name": "First", "properties": {**shared, "CL_DEVICE_LOCAL_MEM_SIZE": 2**20},
             "limits": [limit("local-memory", 2**20, 2**20, "verified")]}
    second = {"id": "0:1", "name": text,
              "properties": {**shared, "CL_DEVICE_LOCAL_MEM_SIZE": 2**30, "CL_DRIVER_VERSION": text, text: [text]},
              "limits": [limit("local-memory", 2**30, 2**10, "below", failure=crash)],
              "features": [{"probe": "fp64", "result": "broken", "reason": text, "details": {text: text}}]}
    return json.dumps({"schema_version": 1, "remarks": [text], "host": {"os": text, "variables": {text: text}},
                       "drivers": [{"library": text, "status": "crash", "detail": text, "log": text}],
                       "platforms": [{"name": text, "devices": [first, second]}]})
