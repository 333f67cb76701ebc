dissect_sources += files(
  'drawing.c',
  'geometry.c',
  'graph.c',
  'history.c',
  'html.c',
  'html_report.c',
  'layout_grid.c',
  'layout_ring.c',
  'layout_tree.c',
  'marks.c',
  'meters.c',
  'port_tables.c',
)

dissect_sources += custom_target(output: 'style.inc', input: 'style.css', kwargs: embed_bytes)
dissect_deps += cc.find_library('m')
