dissect_deps = [
  source_dep,
  survey_dep,
  cc.find_library('m'),
  dependency('libpcap'),
  dependency('libpcre2-8'),
  dependency('threads'),
  dependency('yajl'),
]

dissect_sources = files('put.c')
subdir('analysis')
subdir('capture')
subdir('check')
subdir('encode')
subdir('filter')
subdir('print')
subdir('report')
subdir('stats')
subdir('timeline')
subdir('words')

dissect = static_library(
  'dissect',
  dissect_sources,
  c_args: quick_copies + cc.get_supported_arguments(
    # A span loaded as one vector, just after it was stored as two words, stalls the processor.
    '-fno-tree-slp-vectorize',
    # Without it, x86 compilers turn a prefetch for writing into one for reading.
    '-mprfchw',
  ),
  # The many small steps that each packet takes gain a tenth from more inlining.
  override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
  dependencies: dissect_deps,
)
dissect_dep = declare_dependency(link_with: dissect, dependencies: dissect_deps)
madlab_deps += dissect_dep
