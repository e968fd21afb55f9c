# The globals that selene may assume in Neovim.
base: lua51
globals:
  vim:
    any: true
  jit:
    any: true
