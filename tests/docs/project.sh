#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The pytest fixture and the CI workflow of examples/, in a project that has copied them.
# With --build, the workflow finds nothing in its cache, and builds madlab.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

cache_hit=1
[[ $1 != --build ]] || cache_hit=0
cp -r "$SOURCE_DIR/examples/pytest" tests
mkdir .madlab
ln -s "$SOURCE_DIR" .madlab/source
if ((cache_hit)); then
	mkdir -p .madlab/prefix/bin
	ln -s "$(command -v madlab)" .madlab/prefix/bin
fi

# Writes the commands of each step that would run to a file of its own.
awk -v cache_hit=$cache_hit '
	/^      - / { step++; skipped = in_commands = 0 }
	/^        if: .*cache-hit != / { skipped = cache_hit }
	in_commands && !skipped { print >sprintf("step-%02d", step) }
	/^        run: \|$/ { in_commands = 1 }' "$SOURCE_DIR/examples/github-workflow.yml"

run_workflow() {
	local step

	for step in step-*; do
		bash -e "$step" || return
	done
}

no_fabric_is_left() {
	! compgen -G "$MADLAB_RUNTIME_DIR/madlab-*/*"
}

cat >tests/more_test.py.in <<'END'
import os
import pytest

@pytest.mark.fabric("-f", "missing.yaml")
def test_missing(fabric):
    pass

@pytest.mark.fabric("--sm")
def test_killed(fabric):
    print(fabric.run("sminfo").stdout, flush=True)
    os.kill(os.getpid(), 9)
END

check 'the workflow passes, and leaves nothing' 'run_workflow && no_fabric_is_left' ' 5 passed'
mv tests/more_test.py.in tests/more_test.py
check 'a fabric that cannot start' 'exits 1 pytest-3 tests -k missing' 'madlab: missing.yaml'
check 'a fabric ends when pytest is killed' \
	'exits 137 pytest-3 -s tests -k killed && eventually no_fabric_is_left' SMINFO_MASTER
