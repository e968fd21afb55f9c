" A slice: the code is left plain, and what Faultline says around it stands out or recedes.
if exists('b:current_syntax')
  finish
endif

syntax match faultlineFence /^```\+\w*$/
syntax match faultlineFile /^[^`[:space:][]\S*\.\w\+$/
syntax match faultlineNumber /^\d\+\ze\t/
syntax match faultlineBaseline /^-\t.*/
syntax match faultlineNote /^\s*\[.*\]$/
syntax match faultlinePruned /^\(\d\+\t\|-\t\)\@!.*pruned\]\?$/
syntax match faultlineError /^\(\s*\[\|\S\+:\d\+: \)error: .*/
syntax match faultlineWarning /^\(\s*\[\|\S\+:\d\+: \)warning: .*/

highlight default link faultlineFence Comment
highlight default link faultlineFile Directory
highlight default link faultlineNumber LineNr
highlight default link faultlineBaseline Removed
highlight default link faultlineNote DiagnosticInfo
highlight default link faultlinePruned Comment
highlight default link faultlineError DiagnosticError
highlight default link faultlineWarning DiagnosticWarn

let b:current_syntax = 'faultline'
