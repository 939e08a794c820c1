"""A classifier run over files, data frames, cores or a Dask cluster."""
