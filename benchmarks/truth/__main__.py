"""`python -m benchmarks.truth REAL [PART...]`, where REAL is the folder of the real game's data."""

import sys
from pathlib import Path

from benchmarks.truth import computer, fights, first_frame, mining, openings, smac

PARTS = {part.__name__.rpartition(".")[2]: part for part in (first_frame, mining, openings, fights, smac, computer)}

if len(sys.argv) < 2 or not Path(sys.argv[1]).is_dir() or not set(sys.argv[2:]) <= PARTS.keys():
    sys.exit(f"{__doc__}\nThe parts are {', '.join(PARTS)}.")
print(f"{'':56}{'practice':>9}{'real':>9}")
for name in sys.argv[2:] or PARTS:
    print(PARTS[name].__doc__.splitlines()[0])
    for figure in PARTS[name].figures(Path(sys.argv[1])):
        print(f"  {figure.name:54}{figure.ours:9.4g}{figure.real:9.4g}{'' if figure.holds else '  MISS'}", flush=True)
