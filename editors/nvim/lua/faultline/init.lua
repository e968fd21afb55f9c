-- What users may call. See :help faultline-api.

local status = require("faultline.status")

return { status = status.get, statusline = status.line }
