"""`PBP_SCHEDULES` sets how many run. One that failed is run alone as `pytest tests/faults -k "seed-17-"`."""

import os

import pytest

from tests.faults.oracle import violations
from tests.faults.play import Schedule

SEEDS = range(int(os.environ.get("PBP_SCHEDULES", "200")))


@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: f"seed-{seed}-")
def test_every_promise_holds(seed):
    schedule = Schedule(seed).run()
    world = schedule.world
    assert violations(schedule) == [], f"seed {seed}: {world.engine.__name__}, {world.deliver}, {dict(world.happened)}"
