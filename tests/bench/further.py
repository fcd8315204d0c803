"""Times programs of other kinds than the 25, in the same way."""

import sys

from generator import Verdicts, parse_options
from programs import judge_each, measure_all
from workloads import FURTHER, SHAPES, Program


def main() -> None:
    options = parse_options(__doc__, peers="cupy,compiled")
    programs = {name: Program("fused", text) for name, text in FURTHER.items()}
    verdicts = Verdicts()
    judge_each(measure_all(options, programs, SHAPES), "sleeping", verdicts)
    sys.exit(verdicts.missed > 0)


if __name__ == "__main__":
    main()
