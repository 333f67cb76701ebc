ibmad_dep = dependency('libibmad')

newer_fields = {
  'HAVE_NDR_FEC': 'IB_PORT_EXT_NDR_FEC_MODE_SUPPORTED_F',
  'HAVE_XDR': 'IB_PORT_LINK_SPEED_EXT_ACTIVE_2_F',
}
ibmad_args = []
foreach macro, field : newer_fields
  if cc.has_header_symbol('infiniband/mad.h', field, dependencies: ibmad_dep)
    ibmad_args += '-D' + macro
  endif
endforeach

test(
  'schemas-libibmad',
  executable(
    'libibmad',
    'libibmad.c',
    c_args: ibmad_args,
    dependencies: [codec_dep, cmocka_dep, ibmad_dep],
  ),
  suite: 'schemas',
)

test('schemas-cm', files('cm.sh'), depends: madlab, suite: 'schemas', kwargs: script_test)
