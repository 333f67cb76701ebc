fuzz = static_library(
  'fuzz',
  'campaign.c',
  'case.c',
  'corpus.c',
  'coverage.c',
  'directory.c',
  'failure.c',
  'finding.c',
  'findings.c',
  'fork_server.c',
  'hang.c',
  'hint.c',
  'job.c',
  'knowledge.c',
  'operand.c',
  'outcome.c',
  'plan.c',
  'progress.c',
  'replay.c',
  'replay_report.c',
  'resume.c',
  'save.c',
  'shrink.c',
  'stack.c',
  'target.c',
  'threads.c',
  'variant.c',
  dependencies: [common_dep, dependency('threads')],
)
madlab_deps += declare_dependency(link_with: fuzz)

subdir('server')

probe = shared_module(
  'madlab-probe',
  'probe.c',
  wire_h,
  include_directories: root,
  dependencies: [
    dependency('libibumad').partial_dependency(compile_args: true),
    cc.find_library('dl'),
  ],
  override_options: 'b_sanitize=none',
  install: true,
  install_dir: private_libdir,
)

# Other people's compilers link it, so it holds plain machine code.
hooks = static_library(
  'madlab-hooks',
  'hooks.c',
  include_directories: root,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  override_options: ['b_sanitize=none', 'b_lto=false', 'b_coverage=false', 'optimization=2'],
  install: true,
  install_dir: private_libdir,
)

# Shared, so that one file serves libFuzzer at link time and AFL++ at run time.
mutator_source = files('mutator.c')
mutator = shared_library(
  'madlab-mutator',
  mutator_source,
  dependencies: codec_dep,
  link_args: hide_deflate,
  override_options: 'b_lundef=false',
  install: true,
)
