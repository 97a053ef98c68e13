- id: symlink-check
  name: symlink check
  description: Find undefined, redefined and mistyped symbols in a LaTeX paper.
  entry: symlink check
  language: python
  files: (\.(tex|sty|cls)|symlink\.toml)$
  # A symbol may be defined in any file of the paper, so the whole paper is checked, once.
  pass_filenames: false
  require_serial: true
