- id: faultline
  name: faultline
  description: Stops a commit that breaks the code which uses what it changes. It is built with Go and a C compiler.
  entry: faultline check --staged
  language: golang
  # What breaks is in other files, and deleting a file is a change too.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: faultline-system
  name: faultline
  description: The same, with the faultline that is on the PATH.
  entry: faultline check --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0
