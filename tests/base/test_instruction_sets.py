import os
import subprocess
import sys

import pytest

import voxspan as vs
from support.project import ROOT


def python_with(instruction_set, *arguments):
    environment = {**os.environ, "VOXSPAN_SIMD": instruction_set}
    return subprocess.run([sys.executable, *arguments], env=environment, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("name", [name for name in vs.instruction_sets() if name != vs.instruction_set()])
def test_the_kernel_tests_pass_on_the_other_instruction_sets(name):
    result = python_with(name, "-m", "pytest", "-q", "-m", "kernels", "-p", "no:cacheprovider")
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("name", ["", *vs.instruction_sets()])
def test_the_environment_chooses_and_the_widest_is_the_default(name):
    result = python_with(name, "-c", "import voxspan; print(voxspan.instruction_set())")
    assert result.stdout.strip() == (name or vs.instruction_sets()[-1])


def test_an_unknown_instruction_set_is_refused_by_name():
    result = python_with("mmx", "-c", "import voxspan; voxspan.trajectories([1.0] * 200)")
    assert "ValueError: VOXSPAN_SIMD is 'mmx'" in result.stderr
