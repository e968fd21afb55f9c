;;; faultline.el --- Show what an edit breaks, through Eglot  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "30.1"))

;;; Commentary:

;; Eglot runs one server for each buffer, so Faultline cannot run beside a
;; language's own.  `faultline' puts it in that one's place, for one project.

;;; Code:

(require 'eglot)

(defgroup faultline nil
  "Show what an edit breaks."
  :group 'eglot)

(defcustom faultline-program "faultline"
  "The name or path of the server."
  :type 'string)

(defconst faultline--modes
  '( python-mode python-ts-mode
     typescript-mode typescript-ts-mode tsx-ts-mode js-mode js-ts-mode
     vue-mode vue-ts-mode svelte-mode svelte-ts-mode web-mode
     prisma-mode prisma-ts-mode
     go-mode go-ts-mode go-dot-mod-mode go-mod-ts-mode
     go-dot-work-mode go-work-ts-mode)
  "The major modes of the languages that Faultline reads.")

;;;###autoload
(defun faultline ()
  "Make Faultline the Eglot server of this project, until `eglot-shutdown'."
  (interactive)
  (unless (derived-mode-p faultline--modes)
    (user-error "Faultline does not read %s" major-mode))
  (unless (executable-find faultline-program t)
    (user-error "Install %s, or set `faultline-program' to its path" faultline-program))
  (when-let* ((server (eglot-current-server)))
    (eglot-shutdown server))
  (let ((eglot-server-programs `((,faultline--modes ,faultline-program "lsp"))))
    (call-interactively #'eglot)))

(provide 'faultline)
;;; faultline.el ends here
