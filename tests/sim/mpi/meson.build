mpi = dependency('ompi-c', required: false, include_type: 'system')
mpi_programs = []
if mpi.found()
  mpi_programs += executable('allreduce', 'allreduce.c', dependencies: mpi)
endif

test('sim-mpi', files('mpi.sh'), depends: [madlab, mpi_programs], suite: 'sim', kwargs: script_test)
