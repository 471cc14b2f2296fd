"""Breaks a distributed deployment on loopback, and checks what is left. docs/operations.md has the results.

python -m benchmarks.faults mishaps    # as root, which a small disk of its own needs
python -m benchmarks.faults same-tags
python -m benchmarks.faults soak
"""

import argparse
import sys

from benchmarks.faults import mishaps, same_tags, soak
from benchmarks.faults.report import Report

PARTS = {"mishaps": mishaps.run, "same-tags": same_tags.run, "soak": soak.run}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=PARTS)
    PARTS[parser.parse_args().part](report := Report())
    sys.exit(report.failed)
