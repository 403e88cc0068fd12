"""xrt's crystals, multilayers and undulators, in double precision."""

import numpy as np

# Debian's xrt uses names that its NumPy has dropped.
for alias, kind in {"long": int, "int": int, "float": float, "complex": complex, "bool": bool}.items():
    setattr(np, alias, kind)

from xrt.backends.raycing import materials, myopencl, sources  # noqa: E402

ON_FIRST_DEVICE = {"targetOpenCL": (0, 0), "precisionOpenCL": "float64"}
RAYS = 16

device = myopencl.XRT_CL("materials.cl", **ON_FIRST_DEVICE)
energies = np.full(RAYS, 9000.0)
for geometry in ("Laue reflected", "Bragg reflected"):
    crystal = materials.CrystalSi(hkl=(1, 1, 1), t=0.001, geom=geometry)
    angles = crystal.get_Bragg_angle(9000.0) + np.linspace(-1e-4, 1e-4, RAYS)
    sines, cosines = np.sin(angles), np.cos(angles)
    directions = (-cosines, -cosines, -sines) if geometry.startswith("Laue") else (-sines, sines, -sines)
    amplitudes, _ = crystal.get_amplitude_TT(energies, *directions, Rcurvmm=1e4, alphaAsym=0.1, ucl=device)
    assert np.isfinite(amplitudes).all()

silicon = materials.Material("Si", rho=2.33)
mirror = materials.Multilayer(silicon, 27, materials.Material("W", rho=19.3), 18, 20, silicon)
amplitudes = mirror.get_amplitude(energies, np.sin(np.linspace(0.005, 0.03, RAYS)), ucl=device)[0]
assert np.isfinite(amplitudes).all()

for variant in ({}, {"taper": (0.1, 10)}, {"R0": 20000}):
    undulator = sources.Undulator(period=30, n=4, K=1.5, eE=3, gNodes=8, gIntervals=2, **ON_FIRST_DEVICE, **variant)
    angles = np.linspace(-1e-5, 1e-5, 3)
    assert np.isfinite(undulator.intensities_on_mesh(np.linspace(1200, 1400, 3), angles, angles)[0]).all()
