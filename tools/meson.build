subdir('bench')
subdir('fuzz')

madlab_sources = files(run_command('sh', '-c', 'ls madlab/*.c', check: true).stdout().split())
