"""One module a stage. Its `run(study, job)` gives any files that it has read and the command
line does not name, and adds to `job.written` any that it has written.

The text of a stage, and of all that it imports, is part of its jobs' fingerprints. So those that
take long do not import `Study`, which would bring in the claims.
"""
