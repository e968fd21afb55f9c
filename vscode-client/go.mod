// This keeps Go's ./... out of node_modules, where some packages ship Go files.
module vscode-client
