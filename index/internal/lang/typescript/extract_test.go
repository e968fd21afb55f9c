package typescript

import (
	"testing"

	"github.com/faultline/faultline/internal/facts"
	"github.com/faultline/faultline/internal/syntax"
)

// extracted reads a text as the language that claims its path.
func extracted(t *testing.T, path, text string) *facts.File {
	t.Helper()
	parser := syntax.NewParser()
	defer parser.Close()
	for _, language := range Languages() {
		if _, claimed := language.Classify(path); claimed {
			f, err := language.Extract(parser, []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			return f
		}
	}
	t.Fatalf("no language reads %s", path)
	return nil
}

var validCode = map[string][]string{
	"a.ts": {
		`export type * from "./b"`,
		`export type * as b from "./b"`,
		`export { default } from "./b.json" with { type: "json" }`,
		`import b from "./b.json" with { type: "json" }`,
		`import defer * as b from "./b"`,
		`import type b = require("./b")`,
		`export as namespace Lib`,
		`export default interface A { b: 1 }`,
		`export default abstract class A { abstract b(): void }`,
		`interface A<in T, out U, in out V> {}`,
		"interface A {\n  (a: string): void\n  <T>(a: T): T\n}",
		`interface A { get b(): 1; set b(v: 1); new (): A }`,
		`class A { accessor b = 1; static accessor c = 2; static { this.c } #d = 1; e() { return #d in this } }`,
		`class A { declare readonly b: 1; override async *[Symbol.asyncIterator]() {} }`,
		`abstract class A { abstract override b(): void; abstract accessor c: 1 }`,
		`async function a() { await using b = c(); using d = e(); for (using f of g) {} }`,
		`function a<const T extends readonly unknown[]>(this: Window, b: T): asserts this is T {}`,
		`function a(b: unknown): asserts b {}`,
		`type A = typeof import("./b"); type C = import("./b").D<1>[]`,
		`const a = await b<typeof import("./c")>("./c")`,
		"type A<T> = T extends `${infer U extends number}` ? U : never",
		`type A = { -readonly [K in keyof B as K]-?: B[K] }; type C = abstract new () => void`,
		`const a = <B>c, d = e satisfies F, g = h<I>, j = k?.<L>()`,
		"const a = sql<{ b: 1 }>`c`",
		`declare module "a"; declare const b: unique symbol; const enum C { "d-e" = 1 }`,
	},
	"a.tsx": {
		`const a = <p>R & D</p>`,
		`const a = <a href="/b?c=1&d=2">e &amp; f && g</a>`,
		`const a = <T,>(b: T) => <C<T> d:e="f" {...b}>{/* g */}<></></C>`,
	},
	"a.js": {
		"#!/usr/bin/env node\nif (a) return",
		`exports.a = exports.b = void 0; module.exports["c"] = () => {}`,
		`const a = b < c || d > (e), type = 1, as = /[/]/v; label: for (;;) break label`,
		`class A { b() { this.c ??= 1 } static b() {} }`,
	},
}

func TestValidCodeIsReadWhole(t *testing.T) {
	for path, texts := range validCode {
		for _, text := range texts {
			f := extracted(t, path, text+"\nexport function last() {}\n")
			if len(f.Errors) > 0 || f.Binding(facts.Module, "last") == nil {
				t.Errorf("%q has errors at %v, or hides what follows", text, f.Errors)
			}
		}
	}
}

func TestCodeIsReadAtEachKeystroke(t *testing.T) {
	for path, texts := range validCode {
		for _, text := range texts {
			for end := range len(text) {
				if f := extracted(t, path, "export function first() {};\n"+text[:end]); len(f.Errors) == 0 && f.Binding(facts.Module, "first") == nil {
					t.Errorf("%q hides what came before, without an error", text[:end])
				}
			}
		}
	}
}

func TestBrokenManifestHasOneMistakeOnItsLine(t *testing.T) {
	for path, text := range map[string]string{
		"tsconfig.json":       "{\n  // a comment\n  \"extends\" \"./base\"\n}",
		"package.json":        "{\n  \"name\": \"a\",\n  \"main\": ,\n}",
		"pnpm-workspace.yaml": "packages:\n  - a\n  - b: c: d\n",
	} {
		f := extracted(t, path, text)
		if len(f.Values(facts.Mistake)) != 1 || len(f.Errors) != 1 || f.Layout.Line(f.Errors[0].Start) != 3 {
			t.Errorf("%s has the mistakes %q at %v, want one on line 3", path, f.Values(facts.Mistake), f.Errors)
		}
	}
}
