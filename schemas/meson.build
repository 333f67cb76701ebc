schema_files = files()
