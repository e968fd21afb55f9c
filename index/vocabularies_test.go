package index

// vocabulary makes random workspaces. It is small, so that names collide, shadow and form cycles.
type vocabulary struct {
	paths    []string // the first five exist from the start
	words    map[string][]string
	snippets []string
	// headers has the possible first lines of code files, and manifests the texts of the others, by base name.
	headers   []string
	manifests map[string][]string
}

var vocabularies = map[string]vocabulary{"python": pythonWords, "typescript": typescriptWords, "go": goWords}

var pythonWords = vocabulary{
	paths: []string{
		"a.py", "b.py", "pkg/__init__.py", "pkg/a.py", "pkg/b.py", "pkg/b/__init__.py", "ns/a.py", "src/b.py",
		"other/pyproject.toml", "other/lib/__init__.py", "tests/test_a.py", "templates/page.html",
	},
	words: map[string][]string{
		"MODULE": {"a", "b", "pkg", "pkg.a", "pkg.b", "ns.a", "lib", ".", ".a", ".b", "json"},
		"PLAIN":  {"a", "b", "pkg", "pkg.a", "ns.a", "lib"},
		"NAME":   {"f", "g", "A", "B", "x", "router", "a", "b"},
		"FUNC":   {"f", "g"},
		"CLASS":  {"A", "B"},
		"MEMBER": {"m", "n"},
	},
	snippets: []string{
		"from MODULE import NAME", "from MODULE import NAME as NAME", "from MODULE import f, g, A, B", "from MODULE import *", "import PLAIN",
		"__all__ = ['NAME', 'NAME']",
		"x = NAME", "x = NAME()", "x = PLAIN.NAME()", "x = [CLASS(), FUNC()]", "x.MEMBER().MEMBER()", "FUNC().MEMBER()",
		"def FUNC(): return NAME()", "def FUNC(): return PLAIN.FUNC() or CLASS()", "def FUNC(p): return p", "def FUNC(q, p=1): return p",
		"def FUNC() -> 'CLASS': return FUNC(CLASS()).MEMBER()",
		"def FUNC(p: CLASS):\n    for i in x:\n        p = p.MEMBER() if i else FUNC(i)\n    return p",
		"def test_it(): FUNC(x).MEMBER",
		"@FUNC\ndef FUNC(): return FUNC().MEMBER()",
		"class CLASS:\n    def MEMBER(self): return FUNC()",
		"class CLASS(CLASS):\n    def MEMBER(self): return super().MEMBER()",
		"class CLASS(PLAIN.CLASS, NAME):\n    def __init__(self, p): self.MEMBER = FUNC(p)",
		"class CLASS:\n    @property\n    def MEMBER(self): return self.MEMBER or x",
		"class CLASS[T]:\n    def __init__(self, p: T): self.m = p\n    def n(self) -> T: ...",
		"from sqlalchemy import orm, Column\nclass CLASS(orm.declarative_base()):\n    m = Column()\n    n = orm.relationship('CLASS')",
		"def FUNC(db): return db.query(CLASS).filter_by(MEMBER=1).one().n.MEMBER",
		"from fastapi import APIRouter\nrouter = APIRouter(prefix=x)", "from fastapi import FastAPI\nrouter = FastAPI()", "x = '/NAME'",
		"router.include_router(PLAIN.router, prefix='/NAME')", "@router.get('/NAME')\ndef FUNC(): FUNC()",
		"FUNC(router)", "def FUNC(r): r.add_api_route('/NAME', FUNC)",
		"'{{ x.MEMBER }}'",
	},
	headers: []string{""},
}

var typescriptWords = vocabulary{
	paths: []string{
		"a.ts", "lib/index.ts", "lib/b.tsx", "tsconfig.json", "package.json", "a.js", "lib.ts", "lib/a.js", "lib/package.json",
		"lib/src/index.ts", "tsconfig.base.json", "pnpm-workspace.yaml", "global.d.ts", "a.test.ts",
	},
	words: map[string][]string{
		"MODULE": {"./a", "../a.js", "./lib", "./b", ".", "@/b", "lib", "lib/a", "#b", "react"},
		"NAME":   {"f", "g", "A", "B", "x"},
		"FUNC":   {"f", "g"},
		"CLASS":  {"A", "B"},
		"MEMBER": {"m", "n"},
	},
	snippets: []string{
		"import { f, g, A, B, x } from 'MODULE';", "import NAME from 'MODULE';", "import * as x from 'MODULE';",
		"export * from 'MODULE';", "export * from 'MODULE';", "export { NAME as NAME } from 'MODULE';", "export default NAME;",
		"const { f, A } = require('MODULE');", "module.exports = { f, A, ...require('MODULE') };", "module.exports = FUNC;",
		"export const x = NAME();", "export const x = { m: FUNC, n() { return new CLASS(); } };", "x.MEMBER().MEMBER();", "x.FUNC().MEMBER();",
		"export function FUNC() { return FUNC() ?? new CLASS(); }", "export function FUNC<T>(p: T) { return { ...p, m: p }; }",
		"export const FUNC = (each: (p: CLASS) => void) => [x];", "FUNC((p) => p.MEMBER());",
		"export function FUNC(): CLASS; export function FUNC(p: (q: CLASS) => void): CLASS; export function FUNC(p?) {}",
		"export async function FUNC() { return (await import('MODULE')).FUNC().MEMBER(); }",
		"export class CLASS { MEMBER() { return FUNC(); } }", "export class CLASS extends CLASS { MEMBER() { return super.MEMBER(); } }",
		"export class CLASS<T> implements CLASS { constructor(readonly m: T) {} get n() { return this.m; } }",
		"export interface CLASS extends CLASS { MEMBER(): CLASS }", "export type CLASS = CLASS | ReturnType<typeof FUNC>;",
		"declare global { interface CLASS { MEMBER(): CLASS } }", "declare module 'lib' { export function FUNC(): CLASS; }",
		"it('NAME', () => { new CLASS(FUNC()).MEMBER(); });",
	},
	headers: []string{""},
	manifests: map[string][]string{
		"tsconfig.json": {
			`{}`, `{"extends": "./tsconfig.base"}`, `{"compilerOptions": {"baseUrl": "."}}`, `{"compilerOptions": {"paths": {"@/*": ["lib/*"]}}}`,
		},
		"tsconfig.base.json": {`{"compilerOptions": {"baseUrl": "lib"}}`, `{"compilerOptions": {"paths": {"*": ["./lib/src"]}}}`},
		"package.json": {
			`{"workspaces": ["*"]}`, `{"imports": {"#b": "./lib/b.js"}}`, `{"name": "lib", "main": "dist/index.js"}`,
			`{"name": "lib", "exports": {".": "./b.tsx", "./*": "./*.js"}}`,
		},
		"pnpm-workspace.yaml": {"packages: [lib]", "packages: []"},
	},
}

var goWords = vocabulary{
	paths: []string{"a.go", "b.go", "lib/a.go", "lib/b.go", "go.mod", "a_windows.go", "a_test.go", "lib/go.mod", "go.work", "other/a.go"},
	words: map[string][]string{
		"FUNC":   {"F", "G", "lib.F", "lib.G"},
		"OWNF":   {"F", "G"},
		"CLASS":  {"A", "B", "lib.A", "lib.B"},
		"OWNT":   {"A", "B"},
		"MEMBER": {"M", "N"},
	},
	snippets: []string{
		"var X = FUNC()", "var X CLASS", "var _ = X.MEMBER().MEMBER()", "var _ = lib.X.MEMBER()", "var _ = CLASS{MEMBER: nil}",
		"func OWNF() *CLASS { return FUNC().MEMBER() }", "func OWNF[T any](p []T) (T, error) { return OWNF([]CLASS{}) }",
		"func OWNF(all map[int]CLASS) { for _, p := range all { p.MEMBER() } }", "func TestIt() { v, _ := FUNC(nil); v.MEMBER() }",
		"type OWNT struct{}", "type OWNT struct {\n*CLASS\nMEMBER CLASS\n}", "type OWNT = CLASS", "type OWNT []CLASS",
		"type OWNT interface{ MEMBER() CLASS }", "type OWNT interface {\nCLASS\nMEMBER()\n}",
		"func (r OWNT) MEMBER() { r.MEMBER() }", "func (r *OWNT) MEMBER() CLASS { return FUNC() }",
	},
	headers: []string{
		"package lib", "package lib\nimport \"m/lib\"", "package app\nimport \"m/lib\"", "package app\nimport . \"m/lib\"",
		"package lib\nimport \"m/other\"", "//go:build ignore\n\npackage app\nimport lib \"m\"",
	},
	manifests: map[string][]string{
		"go.mod":  {"module m", "module m", "module m/lib", "module m\nreplace m/lib => ./other"},
		"go.work": {"use .", "use .\nuse ./lib"},
	},
}
