subcommands = run_command(
  'sed',
  '-n',
  's/^int \([a-z]*\)_main(int.*/\\1/p',
  command_sources,
  check: true,
).stdout().split()

man_pages = ['madlab.1']
foreach subcommand : subcommands
  man_pages += 'madlab-@0@.1'.format(subcommand)
endforeach

custom_target(
  'man pages',
  output: man_pages,
  command: [find_program('make-pages'), madlab, meson.project_version(), '@OUTDIR@', subcommands],
  depend_files: 'help-to-man.awk',
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

install_data(
  'completion.bash',
  rename: 'madlab',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
