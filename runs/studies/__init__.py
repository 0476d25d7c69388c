"""Many runs as one study.

`design` reads a sweep's file, `jobs` does one of its runs and `sweeping` all of them. `folders`
reads runs back, `assessment` plays their champions on fresh seeds, `grouping` sorts them into
methods and tasks, and `sample` says which count. `comparison` and `reporting` sum them up.
"""
