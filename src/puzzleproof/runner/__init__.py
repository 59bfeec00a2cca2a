"""Input discovery, and the execution of jobs in this process, on a local pool or on Dask."""
